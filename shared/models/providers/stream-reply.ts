import type { LanguageModelV3CallOptions, LanguageModelV3StreamPart } from '@ai-sdk/provider';
import type { Attempt } from '../../calls/call-service.ts';
import { ProviderFailure } from './failures.ts';
import type { Connection, Provider } from './provider.ts';
import type { Block, Reply } from './reply.ts';
import { connected, follow } from './transport.ts';

/** No token is longer, so a stream that passes this many for each allowed token ignores its limit. */
const MAX_CHARACTERS_PER_TOKEN = 64;

export interface Listener extends Attempt {
  /** Gets each piece of the reply's text. It returns false to hang up on a model that is stuck in a loop. */
  onText?: ((piece: string) => boolean) | undefined;
}

/** Sends one request, and fills in `reply` as its stream arrives. */
export async function streamReply(
  provider: Provider,
  connection: Omit<Connection, 'fetch'>,
  options: LanguageModelV3CallOptions & { maxOutputTokens: number },
  { signal, progress, onText }: Listener,
  reply: Reply,
): Promise<void> {
  follow(signal, { reply, progress });
  const model = connected(provider, connection);
  const { stream } = await model.doStream({ ...options, abortSignal: signal, includeRawChunks: true });
  let raw: unknown;
  for await (const part of stream) {
    // What a dropped request had already received must not reach the caller.
    signal.throwIfAborted();
    if (part.type === 'raw') {
      raw = part.rawValue;
      Object.assign(reply.counted, provider.inputIn?.(raw));
    } else if (part.type === 'error') {
      // The SDK drops the name of Bedrock's exception, which the raw event still has.
      throw part.error instanceof Error ? part.error : new ProviderFailure(JSON.stringify(raw ?? part.error));
    } else if (part.type === 'finish') {
      finish(reply, part, raw);
    } else if (/^(text|reasoning|tool-input|tool-call)/.test(part.type)) {
      const isThinking = part.type.startsWith('reasoning');
      reply[isThinking ? 'thinkingAt' : 'writingAt'] ??= Date.now();
      // A block may be closed after the next has begun, which says nothing about what the model is doing.
      if (!part.type.endsWith('-end'))
        progress(isThinking ? 'thinking' : 'writing', 'delta' in part ? part.delta.length : 0);
      keep(reply, part);
      const isLooping = part.type === 'text-delta' && onText?.(part.delta) === false;
      if (isLooping || reply.bytes > options.maxOutputTokens * MAX_CHARACTERS_PER_TOKEN) {
        reply.ended = 'runaway';
        return;
      }
    }
  }
  if (!reply.ended) throw new Error('the stream ended before the reply did');
}

function keep(reply: Reply, part: LanguageModelV3StreamPart): void {
  const delta = 'delta' in part ? part.delta : '';
  reply.bytes += Buffer.byteLength(delta);
  if (part.type === 'tool-call') {
    const { toolCallId: id, toolName: name, input: text, providerMetadata: signed } = part;
    reply.blocks.set(`call ${reply.blocks.size}`, { type: 'tool-call', id, name, text, signed });
    return;
  }
  const [type] = part.type.split('-');
  if ((type !== 'text' && type !== 'reasoning') || !('id' in part)) return;
  const block: Block = reply.blocks.get(`${type} ${part.id}`) ?? { type, text: '' };
  reply.blocks.set(`${type} ${part.id}`, block);
  block.text += delta;
  if (type === 'text') reply.text += delta;
  if ('providerMetadata' in part && part.providerMetadata) block.signed = part.providerMetadata;
}

function finish(reply: Reply, part: Extract<LanguageModelV3StreamPart, { type: 'finish' }>, lastEvent: unknown): void {
  const { unified, raw: reason } = part.finishReason;
  // The SDKs finish a stream that merely stopped, too. Only the Responses API gives no reason for a whole reply.
  if (reason === undefined && (lastEvent as { type?: string } | undefined)?.type !== 'response.completed') return;
  const { inputTokens, outputTokens, raw } = part.usage;
  const { total: input, cacheRead, cacheWrite } = inputTokens;
  if (input) {
    // Gemini leaves thinking out of its output, but not out of its total.
    const unlisted = Math.max(0, Number(raw?.total_tokens ?? 0) - input - (outputTokens.total ?? 0));
    const output = (outputTokens.total ?? 0) + unlisted;
    reply.counted = { input, cacheRead, cacheWrite, output, reasoning: outputTokens.reasoning || unlisted };
  }
  if (reason === 'guardrail_intervened') reply.ended = 'guardrail';
  else reply.ended = unified === 'length' ? 'cut-off' : unified === 'content-filter' ? 'filtered' : 'whole';
}
