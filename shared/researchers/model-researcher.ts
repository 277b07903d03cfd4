import { distinct } from '../collections.ts';
import { messageOf, NoEvidence, Permanent, RunStopped } from '../contracts/errors.ts';
import type { Citation, Finding } from '../contracts/finding.ts';
import type { LocalModels } from '../contracts/local-models.ts';
import type { Work } from '../contracts/work.ts';
import type { Model } from '../models/model.ts';
import type { Retrieval } from '../sources/retrieval.ts';
import type { Assignment } from './assignment.ts';
import { briefFor, faultsMessage, firstQuery, WRONG_FORM } from './model-researcher/briefing.ts';
import { checkLine } from './model-researcher/check-line.ts';
import { Conversation } from './model-researcher/conversation.ts';
import { factGrammar, readFactLine } from './model-researcher/fact-line.ts';
import { FactSheet } from './model-researcher/fact-sheet.ts';
import { Labels } from './model-researcher/labels.ts';
import { Shelf } from './model-researcher/shelf.ts';
import { Tools } from './model-researcher/tools.ts';

const OUTPUT_TOKENS = { topic: 1_500, eachField: 50 };
const UPSTREAM_CHARACTERS = 20_000;
const MAX_FAULTS_SENT_BACK = 20;
const LOST_AFTER = { lines: 20, madeUpLabels: 3 };
const MAX_NEAREST = 6;
const UPSTREAM = 'Findings of earlier topics, to build on and not to repeat. They are material too:';

export interface ResearchTerms {
  model: Model;
  retrieval: Retrieval;
  localModels: LocalModels;
  toolRounds: number;
  /** Whether the web addresses of search results lead to pages that can be read. */
  readsPages: boolean;
  /** Pages that may be read though no search returned them. */
  givenUrls?: string[];
}

/** Researches one topic in a fresh context. Every call is a saved step, so running it again repeats none. */
export const researchWithModel = (assignment: Assignment, terms: ResearchTerms, work: Work): Promise<Finding> =>
  new Research(assignment, terms, work).run();

class Research {
  readonly #assignment: Assignment;
  readonly #terms: ResearchTerms;
  readonly #work: Work;
  readonly #labels = new Labels();
  readonly #shelf: Shelf;
  readonly #tools: Tools;
  readonly #sheet: FactSheet;
  readonly #conversation: Conversation;
  #keptToForm = true;

  constructor(assignment: Assignment, terms: ResearchTerms, work: Work) {
    const { topic, fields } = assignment;
    const { model, retrieval, localModels, readsPages, givenUrls = [] } = terms;
    this.#assignment = assignment;
    this.#terms = terms;
    this.#work = work;
    this.#shelf = new Shelf(retrieval, work, readsPages, givenUrls);
    const seen = { labels: this.#labels, shelf: this.#shelf };
    this.#tools = new Tools({ retrieval, ...seen }, topic, work);
    this.#sheet = new FactSheet(
      (line, written) => checkLine(line, written, seen, { localModels, signal: work.signal }),
      fields && topic.name,
    );
    this.#conversation = new Conversation(model, work, `${assignment.question}\n${topic.name}\n${topic.brief}`);
  }

  async run(): Promise<Finding> {
    await this.#brief();
    let isMending = false;
    try {
      await this.#searchAndReport();
      isMending = true;
      await this.#sendBack();
    } catch (error) {
      // Facts in hand outlast a failure that no later attempt would mend, and need not wait for the faulty ones.
      const goesOn = isMending || error instanceof Permanent || error instanceof RunStopped;
      if (this.#work.signal.aborted || !goesOn || (await this.#sheet.result()).facts.length === 0) throw error;
      this.#tools.notes.add(`The research on “${this.#assignment.topic.name}” broke off: ${messageOf(error)}`);
    }
    return this.#finding();
  }

  /** Code makes the first search, and with no result reads the given pages, which spares a turn of the model. */
  async #brief(): Promise<void> {
    const { upstream } = this.#assignment;
    const given = (this.#terms.givenUrls ?? []).map((url) => ({ url }));
    for (const source of [...upstream.flatMap(({ sources }) => sources), ...given]) this.#shelf.add(source);
    this.#shelf.readAhead(given);
    const earlier = upstream.length > 0 ? [this.#labels.showFindings(UPSTREAM, upstream, UPSTREAM_CHARACTERS)] : [];
    const results = await this.#tools.run([{ name: 'search', input: { query: firstQuery(this.#assignment) } }]);
    if (this.#labels.count === 0)
      results.push(...(await this.#tools.run(given.map(({ url }) => ({ name: 'read', input: { source: url } })))));
    this.#conversation.tell([briefFor(this.#assignment, this.#terms.toolRounds), ...earlier, ...results.flat()]);
  }

  async #searchAndReport(): Promise<void> {
    for (let rounds = 1; ; rounds++) {
      const isLast = rounds >= this.#terms.toolRounds;
      // When the model's own queries fail too, the fault is not in the words.
      const cannotSearch = rounds > 1 && this.#tools.failure && !this.#tools.hasSearched;
      if (this.#labels.count === 0 && (isLast || cannotSearch)) return;
      const toolCalls = await this.#turn(isLast, true);
      if (toolCalls.length === 0 || isLast) return;
      // Longer research nearly always has a fact in the model's own words, whose check would wait for this.
      this.#terms.localModels.entailer().catch(() => {});
      const results = await this.#tools.run(toolCalls);
      for (const [at, call] of toolCalls.entries()) this.#conversation.tell(results[at] ?? [], call);
    }
  }

  /** Facts that failed, or a reply in another form, go back once. */
  async #sendBack(): Promise<void> {
    const faults = (await this.#sheet.faults()).slice(0, MAX_FAULTS_SENT_BACK);
    if (this.#labels.count === 0 || (this.#keptToForm && faults.length === 0)) return;
    const stale = new Map(faults.flatMap(({ stale: one }) => (one ? [[one.url, one.quote] as const] : [])));
    const pages = await this.#tools.run(
      [...stale].map(([source, find]) => ({ name: 'read', input: { source, find } })),
    );
    const complaint = faultsMessage(faults.map(({ written, reason }) => `- ${written}\n  ${reason}`));
    this.#conversation.tell([...pages.flat(), this.#keptToForm ? complaint : WRONG_FORM]);
    await this.#turn(true, this.#assignment.fields !== undefined);
  }

  async #turn(toolsClosed: boolean, ownWords: boolean) {
    const arrived: string[] = [];
    const asking = this.#conversation.ask({
      maxOutputTokens: OUTPUT_TOKENS.topic + OUTPUT_TOKENS.eachField * (this.#assignment.fields?.length ?? 0),
      toolsClosed,
      ...(this.#labels.count > 0 && { grammar: () => factGrammar(this.#labels.count, ownWords) }),
      onLine: (line) => {
        arrived.push(line);
        this.#sheet.begin(line);
        return !this.#hasLostItsWay(arrived);
      },
    });
    const { lines, toolCalls } = await asking.catch((error) => {
      this.#sheet.take(arrived, true);
      throw error;
    });
    this.#keptToForm = this.#sheet.take(lines, toolCalls.length > 0) && !this.#hasLostItsWay(lines);
    return toolCalls;
  }

  /** A small model may go on for minutes in prose, or with labels that it makes up. */
  #hasLostItsWay(lines: string[]): boolean {
    const labels = lines.slice(-LOST_AFTER.lines).map((line) => readFactLine(line)?.labels[0]);
    const madeUp = labels.filter((label) => label !== undefined && !this.#labels.at(label));
    return madeUp.length >= LOST_AFTER.madeUpLabels || labels.filter((label) => !label).length === LOST_AFTER.lines;
  }

  async #finding(): Promise<Finding> {
    const topic = this.#assignment.topic.name;
    const { confidence, facts, rejected } = await this.#sheet.result();
    const unanswered = facts.length === 0 && rejected.length === 0 ? this.#unanswered() : undefined;
    const citations = unanswered?.nearest ?? facts.flatMap((fact) => fact.citations ?? []);
    const opened = await Promise.all(
      distinct(citations.map(({ source }) => source)).map((url) => this.#shelf.open(url)),
    );
    const unread = opened.flatMap(({ source, failure }) =>
      failure ? `${source.url} could not be read (${failure}), so what a search result quoted of it is unchecked.` : [],
    );
    const sources = opened.map(({ source }) => source);
    return { topic, confidence, facts, sources, rejected, unanswered, notes: [...this.#tools.notes, ...unread] };
  }

  /** Why there are no facts, with the first passages that were shown. With none to offer, the reason is thrown. */
  #unanswered(): { reason: string; nearest: Citation[] } {
    const { failure } = this.#tools;
    // A refused query is the cause only if no other found anything.
    if (failure && (this.#labels.count === 0 || !(failure instanceof Permanent))) throw failure;
    if (this.#labels.count === 0) throw new NoEvidence('no evidence: every search came back empty');
    if (!this.#keptToForm) throw new Permanent('the model twice replied without the label of any sentence');
    const reason = 'no evidence: the sources found do not answer it';
    const nearest = this.#labels.placed.slice(0, MAX_NEAREST).map(({ url, ...quote }) => ({ source: url, ...quote }));
    if (nearest.length === 0) throw new NoEvidence(reason);
    return { reason, nearest };
  }
}
