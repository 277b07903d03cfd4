// How the played model behaves as a service: its speed, quota, faults and bill.
import type { ServerResponse } from 'node:http';
import { PromptCache, tokensIn } from './billing.ts';
import { bucket } from './bucket.ts';
import { sendCompletion, sendJson, shareWritten, type Timing } from './completion.ts';
import type { Ledger } from './ledger.ts';
import { type Move, malformed } from './move.ts';
import { draw, logNormal } from './random.ts';
import { researcherMove } from './researcher.ts';
import type { World } from './world.ts';
import { writerMove } from './writer.ts';

export interface ChatRequest {
  messages: {
    role: string;
    content?: string | { text?: string }[] | null;
    tool_calls?: { function: { name: string; arguments: string } }[];
  }[];
  tools?: unknown[];
  tool_choice?: unknown;
  stream?: boolean;
}

const FIRST_TOKEN = { medianMs: 1_000, sigma: 0.5 };
const MS_FOR_AN_INPUT_TOKEN = 0.1;
const MS_FOR_AN_OUTPUT_TOKEN = 1000 / 60;
const TOKENS_AROUND_A_CALL = 8;
const THINKING_MS = { finding: { least: 20_000, most: 90_000 }, other: { least: 2_000, most: 4_000 } };
const FAULTS = { slow: 0.05, hang: 0.015, stall: 0.015, error: 0.02, malformed: 0.02 };
const SLOWER = 10;

function faultAt(chance: number): keyof typeof FAULTS | undefined {
  let left = chance;
  return (Object.keys(FAULTS) as (keyof typeof FAULTS)[]).find((fault) => {
    left -= FAULTS[fault];
    return left < 0;
  });
}

const saidIn = ({ messages }: ChatRequest) =>
  messages.map(({ role, content, tool_calls = [] }) => {
    const parts = Array.isArray(content) ? content.map(({ text }) => text) : [content];
    return {
      role,
      text: [...parts, ...tool_calls.map((call) => call.function.name + call.function.arguments)].join(''),
    };
  });

/** Gives the handler of chat completions. */
export function playModel(world: World, ledger: Ledger) {
  const { seed, quota, outage } = world;
  const take = quota && bucket(quota);
  const cache = new PromptCache();

  /** As long as a peer's reply, so that the tokens billed are not taken for hidden thinking. */
  function lengthened(move: Move): Move {
    if (!world.sameCalls || !move.peerText) return move;
    const lines = move.text.split('\n');
    const padding = '\n'.repeat(Math.max(0, move.peerText.length - move.text.length) / lines.length);
    return { ...move, text: lines.map((line) => padding + line).join('\n') };
  }

  const visibleTokens = ({ text, peerText, calls }: Move) =>
    calls.reduce(
      (sum, { input }) => sum + tokensIn(JSON.stringify(input)) + TOKENS_AROUND_A_CALL,
      tokensIn((world.sameCalls && peerText) || text),
    );

  function thinkingTokens({ subject, turn }: Move): number {
    const { least, most } = THINKING_MS[turn === 'finding' ? turn : 'other'];
    const ms = least + draw(seed, subject, turn, 'thinking') * (most - least);
    return world.thinking ? Math.round(ms / MS_FOR_AN_OUTPUT_TOKEN) : 0;
  }

  function refuse(response: ServerResponse, waitMs: number): void {
    ledger.refusals++;
    const unit = quota?.byTokens ? 'tokens' : 'requests';
    const error = { message: `Rate limit reached on ${unit} per min.`, type: unit, code: 'rate_limit_exceeded' };
    sendJson(response, 429, { error }, quota?.retryAfter ? { 'retry-after': Math.ceil(waitMs / 1000) } : {});
  }

  return async (request: ChatRequest, response: ServerResponse): Promise<void> => {
    const start = performance.now();
    const sinceFirstMs = start - (ledger.firstRequestAt ?? start);
    if (outage && sinceFirstMs >= outage.afterMs && sinceFirstMs < outage.afterMs + outage.forMs) {
      ledger.requestsInOutage++;
      return sendJson(response, 503, { error: { message: 'Service unavailable', type: 'server_error' } });
    }
    const said = saidIn(request);
    const meant = said.some(({ role, text }) => role === 'user' && /at most \d+ words/.test(text))
      ? writerMove(said, seed)
      : researcherMove(said, Boolean(request.tools?.length) && request.tool_choice !== 'none', seed);
    const { input, cached, keep } = cache.count([JSON.stringify(request.tools ?? []), ...said.map(({ text }) => text)]);
    const ofQuota = quota?.byTokens ? input + visibleTokens(meant) : 1;
    const waitMs = take?.(ofQuota) ?? 0;
    if (waitMs > 0) return refuse(response, waitMs);

    const attempt = ledger.countModelRequest(meant);
    const names = [seed, meant.subject, meant.turn, attempt];
    const firstTokenMs = logNormal(FIRST_TOKEN, ...names) + (input - cached) * MS_FOR_AN_INPUT_TOKEN;
    const thinking = thinkingTokens(meant);
    if (attempt === 0)
      ledger.modelCallNeeded(meant, firstTokenMs + (thinking + visibleTokens(meant)) * MS_FOR_AN_OUTPUT_TOKEN, ofQuota);
    const fault = world.faults ? faultAt(draw(...names, 'fault')) : undefined;
    if (fault === 'error') return sendJson(response, 500, { error: { message: 'Server error', type: 'server_error' } });

    const move = fault === 'malformed' ? malformed(meant) : meant;
    const visible = visibleTokens(move);
    const tokens = { input, cached, output: thinking + visible, thinking };
    const slower = fault === 'slow' ? SLOWER : 1;
    const timing: Timing = {
      firstTokenMs: fault === 'hang' ? Number.POSITIVE_INFINITY : firstTokenMs * slower,
      thinkingMs: thinking * MS_FOR_AN_OUTPUT_TOKEN * slower,
      writingMs: visible * MS_FOR_AN_OUTPUT_TOKEN * slower,
      stalls: fault === 'stall',
    };
    response.once('close', () => {
      const ms = performance.now() - start;
      const share = response.writableEnded ? 1 : shareWritten(timing, ms);
      if (share > 0) keep();
      ledger.bill({ ...tokens, output: Math.round(tokens.output * share) });
      const outcome = [fault, !response.writableEnded && 'abandoned'].filter(Boolean).join(', ');
      world.trace?.(sinceFirstMs, ms, `${move.subject} ${move.turn}: ${input} in, ${tokens.output} out ${outcome}`);
    });
    if (fault !== 'hang')
      await sendCompletion(response, lengthened(move), timing, { stream: request.stream ?? false, tokens, start });
  };
}
