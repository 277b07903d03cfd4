import { replyKey, todayLine } from '../contracts/today.ts';
import type { Work } from '../contracts/work.ts';
import type { Message, Model } from '../models/model.ts';
import { type Block, styled } from '../report/tree.ts';
import type { Grounds } from './check.ts';
import { EarlyChecks } from './early-checks.ts';
import { fitting, type PromptItem, type Statement } from './evidence.ts';
import { byTopic, type Part } from './outline.ts';
import { promptFor, rewriteRequest, rewritesIn, SYSTEM } from './prompt.ts';
import { pruned } from './sentences.ts';

/** Citations and tables take tokens too, and a word of some languages is several. */
const OUTPUT_TOKENS = { eachWord: 4, more: 400 };
const MAX_REWRITES = 12;
const INFERRED = styled('quiet', ' (inferred)');

export interface WrittenPart {
  /** Its citations are still the model's labels. */
  blocks: Block[];
  shown: PromptItem[];
  dropped: number;
  /** Whether a sentence needed a local model, and there was none. */
  isUnjudged: boolean;
}

/** One part of the answer, of which every sentence passed its check. Throws if no cited sentence is left. */
export async function writePart(
  part: Part,
  grounds: Grounds & { labels: Map<Statement, number> },
  model: Model,
  work: Work,
): Promise<WrittenPart> {
  const { body, labels, originOf } = grounds;
  const prompt = promptFor(part, body, labels, originOf);
  const entriesAt = (share: number) =>
    share < 1 ? fitting(byTopic(part.entries), (entry) => entry, prompt.length * share) : part.entries;
  const early = new EarlyChecks(grounds);
  // The key names the claims, which a decision or a resume changes.
  const ask = (earlier: Message[]) =>
    work.step(replyKey('answer', [SYSTEM, prompt, earlier], work, body.question), async () => {
      let share = 1;
      const shorten = (wanted: number): Message[] => {
        share = wanted;
        const text = promptFor({ ...part, entries: entriesAt(share) }, body, labels, originOf);
        return [{ role: 'user', text }, ...earlier];
      };
      const maxOutputTokens = part.words * OUTPUT_TOKENS.eachWord + OUTPUT_TOKENS.more;
      const system = `${SYSTEM}\n${todayLine(work)}`;
      const onDraft = earlier.length === 0 ? early.onDraft : undefined;
      const request = { system, messages: shorten(1), shorten, maxOutputTokens, onDraft, isUrgent: true };
      const reply = await model.text(request, work);
      return { reply, share };
    });

  // The checker loads while the model writes.
  const [{ reply, share }, { checkSentences, plainCitations, readDraft }] = await Promise.all([
    ask([]),
    import('./check.ts'),
  ]);
  await early.ended();
  let blocks = readDraft(reply);
  let verdicts = await checkSentences(blocks, grounds);
  let faulty = verdicts.filter(({ fault }) => fault);
  let rewrites = new Map<number, string>();
  if (faulty.length > 0) {
    const request = rewriteRequest(faulty.slice(0, MAX_REWRITES));
    // If this call fails, its sentences are dropped and the rest stands.
    rewrites = await ask([
      { role: 'assistant', text: reply },
      { role: 'user', text: request },
    ]).then(
      (mended) => rewritesIn(plainCitations(mended.reply)),
      () => rewrites,
    );
  }

  let dropped = 0;
  // Dropping a sentence can leave another without its sum, or with one side of a conflict.
  for (; faulty.length > 0; rewrites.clear()) {
    for (const [at, { sentence }] of faulty.entries()) sentence.replace(rewrites.get(at) ?? '');
    dropped += faulty.filter((_, at) => !rewrites.has(at)).length;
    blocks = pruned(blocks);
    verdicts = await checkSentences(blocks, grounds);
    faulty = verdicts.filter(({ fault, sentence }) => fault && /[^\s|]/.test(sentence.written));
  }
  if (!verdicts.some(({ sentence }) => sentence.labels.length > 0))
    throw new Error('it wrote nothing that a claim bears out');
  for (const { sentence, doubt } of verdicts) if (doubt === 'meaning' || doubt === 'name') sentence.append(INFERRED);
  return { blocks, shown: entriesAt(share), dropped, isUnjudged: verdicts.some(({ doubt }) => doubt === 'no-model') };
}
