import { withStep } from '../../calls/standalone-work.ts';
import { Permanent } from '../../contracts/errors.ts';
import { replyKey, todayLine } from '../../contracts/today.ts';
import type { Work } from '../../contracts/work.ts';
import type { LinesReply, LinesRequest, Message, Model, ToolCall } from '../../models/model.ts';
import { INSTRUCTIONS, TOOLS } from './briefing.ts';
import { type Material, materialText } from './labels.ts';

interface Turn extends Pick<LinesRequest, 'maxOutputTokens' | 'toolsClosed' | 'grammar'> {
  /** Returns false to end the reply there. */
  onLine(line: string): boolean;
}

const NOT_SAVED = new Error('no such line was saved');

/** A researcher's messages. None is ever changed, so prompt caches and the signatures of thinking hold. */
export class Conversation {
  readonly #model: Model;
  readonly #work: Work;
  readonly #asked: string;
  /** Each gives its message with a share of its material, for a model that cannot take all of it. */
  readonly #messages: ((share: number) => Message)[] = [];

  constructor(model: Model, work: Work, asked: string) {
    this.#asked = asked;
    this.#model = model;
    this.#work = work;
  }

  /** Adds the user's words, or the result of `call`. */
  tell(parts: (string | Material)[], call?: ToolCall): void {
    this.#messages.push((share) => {
      const text = parts.map((part) => (typeof part === 'string' ? part : materialText(part, share))).join('\n\n');
      return call ? { role: 'tool', call, text } : { role: 'user', text };
    });
  }

  /** One turn of the model, saved under a key that names all that it was told. */
  async ask({ onLine, ...turn }: Turn): Promise<LinesReply> {
    const work = this.#work;
    const messagesAt = (share: number) => this.#messages.map((message) => message(share));
    const before = messagesAt(1);
    const key = replyKey('model', [INSTRUCTIONS, before, turn.toolsClosed], work, this.#asked);
    const reply = await work.step(key, async () => {
      // The date is saved with the reply, so a watch that reuses earlier turns leaves their messages as they were.
      const today = todayLine(work);
      const news: Message[] = before.some(({ text }) => text === today) ? [] : [{ role: 'user', text: today }];
      const written = await this.#savedLines(key);
      written.forEach(onLine);
      const lines = [...written];
      const enough = new AbortController();
      const asking = this.#model.lines(
        {
          ...turn,
          system: INSTRUCTIONS,
          tools: TOOLS,
          messages: [...before, ...news],
          shorten: (share) => [...messagesAt(share), ...news],
          written,
          onLine(line) {
            if (enough.signal.aborted) return undefined;
            if (!onLine(line)) enough.abort(new Permanent('the reply was ended early'));
            return work.step(`line:${lines.push(line) - 1}:${key}`, async () => line);
          },
        },
        { ...withStep(work, work.step.bind(work)), signal: AbortSignal.any([work.signal, enough.signal]) },
      );
      const fresh = await asking.catch((error): LinesReply => {
        if (work.signal.aborted || !enough.signal.aborted) throw error;
        return { lines, toolCalls: [], messages: [{ role: 'assistant', text: lines.join('\n') }] };
      });
      return { ...fresh, messages: [...news, ...fresh.messages] };
    });
    this.#messages.push(...reply.messages.map((message) => () => message));
    return reply;
  }

  /** What an attempt that ended in mid-reply had received. */
  async #savedLines(key: string): Promise<string[]> {
    const lines: string[] = [];
    try {
      for (;;)
        lines.push(await this.#work.step<string>(`line:${lines.length}:${key}`, () => Promise.reject(NOT_SAVED)));
    } catch (error) {
      if (error !== NOT_SAVED) throw error;
      return lines;
    }
  }
}
