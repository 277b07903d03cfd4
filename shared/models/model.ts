import type { SharedV3ProviderMetadata } from '@ai-sdk/provider';
import type * as z from 'zod';
import type { Work } from '../contracts/work.ts';

export interface ToolCall {
  id: string;
  name: string;
  input: unknown;
}

/** A piece of a reply as its provider wrote it. `signed` holds signatures and encrypted thinking, and is never read. */
export type ReplyPart = ({ type: 'text' | 'reasoning'; text: string } | ({ type: 'tool-call' } & ToolCall)) & {
  signed?: SharedV3ProviderMetadata | undefined;
};

/** Plain JSON, so it can be saved. An assistant's `parts`, where it has them, are what is sent back. */
export type Message =
  | { role: 'user'; text: string }
  | { role: 'assistant'; text: string; toolCalls?: ToolCall[]; parts?: ReplyPart[] }
  | { role: 'tool'; call: ToolCall; text: string };

export interface ModelRequest {
  system: string;
  messages: Message[];
  /** For the reply itself. Room for thinking is added to it. */
  maxOutputTokens: number;
  /** The whole run waits for this reply, so a late one is hedged sooner. */
  isUrgent?: boolean;
  /**
   * The same messages with about `share` of their material, for when the model's context, the quota or the budget
   * cannot hold them all. Without it such a request fails.
   */
  shorten?(share: number): Message[];
}

export interface TextRequest extends ModelRequest {
  /** Gets all that a request has written so far, which is no promise of the reply. */
  onDraft?(text: string): void;
}

export type JsonSchema = Record<string, unknown>;

export interface Tool {
  name: string;
  description: string;
  parameters: JsonSchema;
}

export interface LinesRequest extends ModelRequest {
  /** The same in every turn of a conversation: providers refuse their own thinking under a changed start. */
  tools?: Tool[];
  /** Tells the model to call no more tools. A budget that is nearly spent does the same. */
  toolsClosed?: boolean;
  /** A GBNF grammar for the reply, for a server that can hold the model to one. Used when no tool may be called. */
  grammar?(): string;
  /** Lines that an earlier attempt saved. Only the rest is asked for, and these are not handed over again. */
  written?: string[];
  /** Gets each new line once it is whole, trimmed and never empty. The call waits for what it returns. */
  onLine?(line: string): unknown;
}

export interface LinesReply {
  /** All of them, `written` first. Beside tool calls they are mostly the model's remarks. */
  lines: string[];
  toolCalls: ToolCall[];
  /** What to append to the conversation, unchanged, before the tools' results or the next question. */
  messages: Message[];
}

/**
 * A hosted model. Limits, retries, hedges, the budget and usage are dealt with behind these calls.
 * Saving a reply with `work.step` is left to the caller, who knows its key.
 */
export interface Model {
  /** The reply, without reasoning tags. One that was cut off is an error. */
  text(request: TextRequest, work: Work): Promise<string>;
  /** A reply that fits `schema`, which the model is shown. A refinement's message is what it is told on a retry. */
  json<Schema extends z.ZodType>(request: ModelRequest, schema: Schema, work: Work): Promise<z.output<Schema>>;
  /**
   * One turn whose reply is plain lines, tool calls or both. When its stream breaks, stalls or is cut off, the whole
   * lines are kept and only the rest is asked for.
   */
  lines(request: LinesRequest, work: Work): Promise<LinesReply>;
}
