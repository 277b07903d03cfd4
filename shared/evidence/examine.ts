import { contrast } from '../reconcile/paraphrases/contrasts.ts';
import { termsOf } from '../text/terms.ts';
import { readValue } from '../values/read-value.ts';
import type { Allowances } from './allowances.ts';
import { checkSentence, readsOutRow } from './check-sentence.ts';
import { answerFault, wordsFault } from './check-value.ts';
import { isListedAsFalse, isTakenBack } from './context.ts';
import type { Question } from './entailment.ts';
import { standingIn } from './own-words.ts';
import type { Passage } from './passage.ts';
import { proseQualifierFault } from './qualifiers.ts';
import { countOf, hypothesisOf, questionFor, sentenceOf } from './question.ts';
import { ownWordsOf, readPassage } from './read-passage.ts';
import { copiesItsCell, hasOnlyItsValue, isSpelledOut, mayBeForAnother, partsFault } from './typed-parts.ts';
import { type Statement, SUPPORTED, type Support, unproven } from './verdict.ts';
import { boundFault } from './wording.ts';

const MAX_STATEMENT_CHARACTERS = 2_000;
const MAX_PASSAGE_CHARACTERS = 12_000;

const TOO_LONG = unproven('meaning', 'it or its quotes are too long to check');
const OTHER_MEASURE = unproven('meaning', 'its quote gives its value for another measure');
const QUALIFIED = unproven('meaning', 'the rest of its sentence denies or qualifies what it quotes');
const RETRACTED = unproven('meaning', 'its source goes on to retract or correct this');

const gravest = (faults: (Support | undefined)[]) =>
  faults.find((fault) => fault?.verdict === 'rejected') ?? faults.find(Boolean);

/** All that code can tell about a statement and some passages taken together, or the question that is left. */
export function examine(statement: Statement, given: Passage[], allowances: Allowances): Support | Question {
  const outcome = examineQuotes(statement, given, allowances);
  if (!given.some((passage) => isTakenBack(statement.text, passage))) return outcome;
  if ('premise' in outcome) return { ...outcome, doubt: RETRACTED };
  return outcome.verdict === 'supported' ? RETRACTED : outcome;
}

function examineQuotes(statement: Statement, given: Passage[], allowances: Allowances): Support | Question {
  const { text, subject, attribute, value, scope = '' } = statement;
  if (given[0] && given.length === 1 && copiesItsCell(statement, given[0])) return SUPPORTED;
  const standings = given.map((passage) => {
    const standing = standingIn(passage.text, text);
    return standing && isListedAsFalse(passage) ? 'qualified' : standing;
  });
  const isOwnWords = standings.includes('whole');
  if (isOwnWords && value === undefined) return SUPPORTED;
  if (isOwnWords && hasOnlyItsValue(statement, given))
    return (
      partsFault(statement) ??
      boundFault(attribute ?? '', text) ??
      proseQualifierFault(`${subject} ${attribute} ${value}`, text.slice(0, text.lastIndexOf(value ?? ''))) ??
      SUPPORTED
    );
  if (!isOwnWords && standings.includes('qualified')) return QUALIFIED;

  const length = given.reduce((sum, passage) => sum + passage.text.length, 0);
  const ownLength = `${isOwnWords ? '' : text}${subject}${attribute}${value}${scope}`.length;
  if (length > MAX_PASSAGE_CHARACTERS || ownLength > MAX_STATEMENT_CHARACTERS) return TOO_LONG;

  const passages = given.map(readPassage);
  const isTyped = value !== undefined;
  const typed = isTyped
    ? checkSentence(value, `${subject} ${attribute} ${scope}`, true, statement, passages, allowances)
    : undefined;
  const isOnlyTyped = isTyped && (isOwnWords || isSpelledOut(statement));
  const checked = (isOnlyTyped && typed) || checkSentence(text, scope, false, statement, passages, allowances);
  const isInWords = isTyped && typed?.matches.length === 0 && 'words' in readValue(value);
  const fault = gravest([
    ...(typed?.faults ?? []),
    ...checked.faults,
    answerFault(statement, passages),
    partsFault(statement),
    checked.matches.length > 0
      ? boundFault(
          isOwnWords ? `${attribute} ${value}` : `${attribute ?? ''} ${text}`,
          passages.map(ownWordsOf).join('\n'),
        )
      : undefined,
    isInWords ? wordsFault(statement, passages, !isOwnWords) : undefined,
  ]);
  if (isOwnWords && !fault && mayBeForAnother(statement, checked, passages)) {
    if (contrast(new Set(termsOf(attribute ?? '')), new Set(termsOf(text)))) return OTHER_MEASURE;
    const question = questionFor(checked, countOf(statement), passages, undefined);
    // The model cannot read other languages, and the sentence itself is not in doubt.
    if ('premise' in question) return { ...question, mayContradict: false, kind: 'attribute' };
  }
  if (fault?.verdict === 'rejected' || isOwnWords || passages.length === 0) {
    return fault ?? (isOwnWords ? SUPPORTED : unproven('meaning', 'it cites nothing'));
  }
  if (readsOutRow(checked, passages)) return fault ?? SUPPORTED;
  if (fault?.cause === 'figure') return fault;
  const hypothesis = hypothesisOf(checked.reading, checked.matches);
  return questionFor(
    checked,
    isOnlyTyped ? sentenceOf({ ...statement, value: hypothesis }) : hypothesis,
    passages,
    fault,
  );
}
