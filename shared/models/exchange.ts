import { type Attempt, callService } from '../calls/call-service.ts';
import { NotSent } from '../calls/pacing/service.ts';
import { messageOf, Permanent, Transient } from '../contracts/errors.ts';
import type { Work } from '../contracts/work.ts';
import type { Table } from '../store/table.ts';
import { Allowance, type Wish } from './allowance.ts';
import type { Endpoint } from './endpoint.ts';
import { learnFromFailure, learnFromReply, MARGIN, mayBeCut } from './lessons.ts';
import { meter } from './metering.ts';
import type { JsonSchema, LinesRequest, Message } from './model.ts';
import { sortFailure, TooLarge, Unsupported } from './providers/failures.ts';
import { modelName } from './providers/provider.ts';
import { Reply } from './providers/reply.ts';
import { streamReply } from './providers/stream-reply.ts';
import { type Hold, Purse } from './purse.ts';
import { type Draft, largestThatFits, type Sized, sizeOf, THINKING_TOKENS } from './sizing.ts';

const MAX_UNUSABLE_REPLIES = 4;
/** A bad reply or two is chance. The last request is the simplest that we can make, and ends a topic's searching. */
const SIMPLIFY_AFTER = MAX_UNUSABLE_REPLIES - 1;
const TOOLS_CLOSED = 'The tools are now closed. Use what you have.';

export interface Ask<T> {
  request: Omit<LinesRequest, 'written' | 'onLine'>;
  schema?: JsonSchema | undefined;
  /** What earlier requests of this call have yielded, as messages that ask for the rest. */
  soFar?(): Message[];
  /** Makes the reader of one request's reply. */
  reader(draft: Draft): Reader<T>;
}

export interface Reader<T> {
  /** Gets each piece of text. It returns false when the model is stuck in a loop. */
  onText?(piece: string): boolean;
  /** Throws what is wrong with the reply, in words that the model will be shown. */
  read(reply: Reply): T;
}

const NEUTRAL: Ask<void> = {
  request: {
    system: 'This is a test of the connection.',
    messages: [{ role: 'user', text: 'Reply "OK".' }],
    maxOutputTokens: 16,
  },
  reader: () => ({ read() {} }),
};

/** Leaves `callService` to wait for the budget, since a wait inside it would count as silence. */
class AwaitsBudget extends NotSent {}

/** One call to a model, through however many requests it takes to get a usable reply. */
export class Exchange<T> {
  readonly #ask: Ask<T>;
  readonly #endpoint: Endpoint;
  readonly #work: Work;
  readonly #table: Table | undefined;
  readonly #allowance: Allowance | undefined;
  #unusable = 0;
  #correction: string | undefined;
  #wasCutOff = false;
  #withThinking = true;
  #lastSent: Sized | undefined;
  #doubtedCount: number | undefined;

  constructor(ask: Ask<T>, endpoint: Endpoint, work: Work, table: Table | undefined) {
    if (work.budget && !table) throw new Permanent('a model call under a spending cap needs the store');
    this.#ask = ask;
    this.#endpoint = endpoint;
    this.#work = work;
    this.#table = table;
    this.#allowance = work.budget && table && new Allowance(new Purse(table, work, work.budget), endpoint, work);
  }

  async run(): Promise<T> {
    const { name, key, learnt } = this.#endpoint;
    for (;;) {
      const sized = this.#size();
      const call = {
        key: name,
        kind: 'model' as const,
        tokens: sizeOf(sized) - sized.thinkingTokens,
        promptTokens: sized.prompt.likelyTokens,
        isUrgent: this.#ask.request.isUrgent,
        secrets: [key],
        get thinksUnseen() {
          return learnt.thinksUnseen;
        },
        send: (attempt: Attempt) => this.#send(attempt),
        sendNeutral: (attempt: Attempt) =>
          new Exchange(NEUTRAL, this.#endpoint, this.#work, this.#table).#send(attempt),
      };
      try {
        return await callService(call, this.#work, this.#table);
      } catch (error) {
        if (error instanceof AwaitsBudget && this.#allowance) {
          await this.#work.pause('budget', this.#allowance.waitFor(this.#wish));
        } else if (!this.#canMend(error)) {
          throw error;
        }
      }
    }
  }

  #canMend(error: unknown): boolean {
    if (error instanceof Unsupported && error.feature === 'earlierThinking') this.#withThinking = false;
    if (!(error instanceof TooLarge) || !this.#lastSent) return error instanceof Unsupported;
    const [sent, next] = [this.#lastSent, this.#size()];
    if (error.outputLimit) return next.maxOutputTokens < sent.maxOutputTokens;
    if (next.prompt.likelyTokens > this.#endpoint.learnt.promptRoom) return false;
    const showsLess = next.material < sent.material || (!error.fits && next.thinkingTokens < sent.thinkingTokens);
    return showsLess || sizeOf(next) < sizeOf(sent) * (error.fits ?? MARGIN);
  }

  get #wish(): Wish {
    return { draft: (toolsClosed) => this.#draft(toolsClosed), wasCutOff: this.#wasCutOff };
  }

  #size(): Sized {
    return largestThatFits(this.#draft(false), this.#endpoint);
  }

  /** Whatever this call has to say goes after the conversation, whose start must never change. */
  #draft(closeTools: boolean): Draft {
    const { request, schema, soFar } = this.#ask;
    const { settings, learnt } = this.#endpoint;
    const plain = this.#unusable >= SIMPLIFY_AFTER;
    const { tools = [] } = request;
    const toolsClosed = tools.length > 0 && Boolean(request.toolsClosed || closeTools || plain);
    const hadTools = tools.length === 0 && request.messages.some(({ role }) => role === 'tool');
    const remarks = [
      (toolsClosed || hadTools) && TOOLS_CLOSED,
      this.#correction && `Your last reply could not be used: ${this.#correction}`,
    ].flatMap((text): Message[] => (text ? [{ role: 'user', text }] : []));
    return {
      ...request,
      maxOutputTokens: request.maxOutputTokens * (this.#wasCutOff ? 2 : 1),
      thinkingTokens: settings.effort === 'none' && !learnt.thinks ? 0 : THINKING_TOKENS,
      notes: [...(soFar?.() ?? []), ...remarks],
      withThinking: this.#withThinking,
      tools: plain ? [] : tools,
      toolsClosed,
      schema,
      plain,
    };
  }

  /** Each request, a retry or a hedge too, pays for itself. */
  async #send(attempt: Attempt): Promise<T> {
    const paid = this.#allowance ? await this.#allowance.reserve(this.#wish) : { sized: this.#size(), hold: undefined };
    if (!paid) throw new AwaitsBudget('waiting for the budget');
    const { sized, hold } = paid;
    this.#lastSent = sized;
    const reader = this.#ask.reader(sized.draft);
    const reply = await this.#stream(sized, hold, attempt, reader);
    learnFromReply(reply, sized, this.#endpoint);
    const { input = 0 } = reply.counted;
    if (mayBeCut(input, sized, this.#endpoint, this.#doubtedCount)) {
      this.#doubtedCount = input;
      // This also makes the next prompt longer, whose count settles it.
      this.#correction = 'the server may have cut what you were sent, so reply again';
      throw new Transient(`${modelName(this.#endpoint.settings)} may have read only ${input} tokens`);
    }
    return this.#read(reply, reader);
  }

  async #stream(sized: Sized, hold: Hold | undefined, attempt: Attempt, { onText }: Reader<T>): Promise<Reply> {
    const { provider, settings, key, learnt } = this.#endpoint;
    const reply = new Reply();
    let metered: ReturnType<typeof meter> | undefined;
    const count = () => {
      if (metered) return metered;
      metered = meter(reply, sized, this.#endpoint);
      this.#work.spend(metered.usage);
      return metered;
    };
    // At once, because the attempt's usage may be saved before an abandoned request has unwound.
    attempt.signal.addEventListener('abort', count);
    try {
      const options = { ...sized.prompt.options, maxOutputTokens: sized.maxOutputTokens };
      await streamReply(provider, { settings, key, lacks: learnt.lacks }, options, { ...attempt, onText }, reply);
      return reply;
    } catch (error) {
      attempt.signal.throwIfAborted();
      const failure = sortFailure(error, { settings, key, uses: sized.prompt.uses });
      learnFromFailure(failure, sized, this.#endpoint);
      throw failure;
    } finally {
      attempt.signal.removeEventListener('abort', count);
      const { charge } = count();
      if (hold) await this.#allowance?.purse.settle(hold, charge);
    }
  }

  #read(reply: Reply, reader: Reader<T>): T {
    const { settings } = this.#endpoint;
    const name = modelName(settings);
    if (reply.ended === 'filtered') throw new Permanent(`${name} declined to answer, or its content filter did`);
    if (reply.ended === 'guardrail') {
      throw new Permanent(`${name} was stopped by the guardrail ${settings.guardrail?.id ?? 'of its account'}`);
    }
    try {
      if (reply.ended === 'whole') return reader.read(reply);
      if (reply.ended === 'runaway') throw new Error('it kept repeating itself, so write each thing once');
      // Thinking counts as output, so the allowance may be at fault rather than the model.
      this.#wasCutOff = true;
      throw new Error('it was cut off at the length limit, so be brief');
    } catch (error) {
      this.#correction = messageOf(error);
      if (++this.#unusable < MAX_UNUSABLE_REPLIES)
        throw new Transient(`${name} gave an unusable reply: ${this.#correction}`);
      throw new Permanent(`${name} gave ${MAX_UNUSABLE_REPLIES} unusable replies; the last: ${this.#correction}`);
    }
  }
}
