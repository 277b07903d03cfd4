import type { IncomingMessage, ServerResponse } from 'node:http';
import { inspect } from 'node:util';
import { describe, expect, test, vi } from 'vitest';
import { openModel } from '../../shared/models/open-model.ts';
import { findPricing } from '../../shared/models/prices.ts';
import { loopback, sendJson } from '../support/loopback.ts';
import { recordingWork } from '../support/work.ts';
import { ASK, STREAMS, TOOLS } from './wire.ts';

// One request for each call, so that its error is seen as it was sorted.
const progress = vi.hoisted(() => vi.fn());
vi.mock('../../shared/calls/call-service.ts', () => ({
  callService: (call: any, work: any) => call.send({ signal: work.signal, progress }),
}));

const KEY = 'secret-key-0123456789';
const IDS = {
  openai: 'gpt-5.6',
  'openai-compatible': 'gemini-3-pro',
  anthropic: 'claude-sonnet-5',
  bedrock: 'us.anthropic.claude-sonnet-5',
};
type Name = keyof typeof IDS;

async function serve(
  provider: Name,
  answer: (response: ServerResponse, asked: any) => unknown,
  key: string | null = KEY,
  more = {},
) {
  const requests: { request: IncomingMessage; body: any }[] = [];
  const baseUrl = await loopback((request, response, body) => {
    requests.push({ request, body: JSON.parse(body) });
    answer(response, requests.at(-1));
  });
  const settings = { provider, id: IDS[provider], baseUrl, region: 'us-east-1', ...more };
  return { requests, settings, model: openModel(settings, { secrets: async () => key ?? undefined }) };
}

const streaming = (provider: Name, rest: readonly any[]) => (response: ServerResponse) =>
  STREAMS[provider].send(response, [...STREAMS[provider].begun, ...rest] as any);

const CALL = { id: 'call00000', name: 'search', input: { query: 'boats' } };
const HISTORY = [
  ...ASK.messages,
  { role: 'assistant' as const, text: '', toolCalls: [CALL] },
  { role: 'tool' as const, call: CALL, text: 'the earlier result' },
];

describe.each([
  ['openai', '/responses', 'max_output_tokens', undefined, '"reasoning":{"effort":"low"'],
  ['openai-compatible', '/chat/completions', 'max_tokens', undefined, '"reasoning_effort":"low"'],
  ['anthropic', '/v1/messages', 'max_tokens', 'cache_control', '"output_config":{"effort":"low"'],
  ['bedrock', '/converse-stream', 'maxTokens', 'cachePoint', '"output_config":{"effort":"low"'],
] as const)('%s', (provider, path, limit, cacheMark, lowEffort) => {
  test('streams text with room to think, and reports progress, tokens and cost', async () => {
    const price = provider === 'openai-compatible' ? { price: { input: 1, output: 2 } } : {};
    const { model, requests, settings } = await serve(
      provider,
      streaming(provider, STREAMS[provider].text),
      KEY,
      price,
    );
    const work = recordingWork();
    progress.mockClear();
    expect(await model.text(ASK, work)).toBe('Hi there');
    expect(progress).toHaveBeenCalledWith('writing', ' there'.length);
    expect(progress).not.toHaveBeenCalledWith('ping');
    const cost = (await findPricing(settings))?.({ input: 30, cacheRead: 20, output: 5 });
    expect(cost).toBeGreaterThan(0);
    expect(work.usage).toMatchObject({ modelCalls: 1, inputTokens: 30, outputTokens: 5, cost });
    expect(requests[0].request.url?.endsWith(path)).toBe(true);
    expect(JSON.stringify(requests[0].request.headers)).toContain(KEY);
    expect(JSON.stringify(requests[0].body)).toContain(`"${limit}":26000`);
    expect(JSON.stringify(requests[0].body)).not.toContain('effort');
  });

  test('sends the effort', async () => {
    const { model, requests } = await serve(provider, streaming(provider, STREAMS[provider].text), KEY, {
      effort: 'low',
    });
    await model.text(ASK, recordingWork());
    expect(JSON.stringify(requests[0].body)).toContain(lowEffort);
  });

  test('calls tools, and marks the conversation for caching where that is asked for', async () => {
    const { model, requests } = await serve(provider, streaming(provider, STREAMS[provider].tool));
    const reply = await model.lines({ ...ASK, messages: HISTORY, tools: TOOLS }, recordingWork());
    expect(reply).toMatchObject({ lines: ['Hi'], toolCalls: [{ name: 'search', input: { query: 'ferry' } }] });
    expect(JSON.stringify(requests[0].body.messages?.at(-1) ?? '').match(/cache_control|cachePoint/)?.[0]).toBe(
      cacheMark,
    );
  });

  test('sends its thinking back, once saved as JSON, under the same start though the tools are closed', async () => {
    const { model, requests } = await serve(provider, (response) =>
      requests.length === 1
        ? STREAMS[provider].send(response, STREAMS[provider].thought as any)
        : streaming(provider, STREAMS[provider].text)(response),
    );
    const saved = JSON.parse(JSON.stringify(await model.lines({ ...ASK, tools: TOOLS }, recordingWork())));
    const messages = [...ASK.messages, ...saved.messages, { role: 'tool', call: saved.toolCalls[0], text: 'Found.' }];
    const last = await model.lines({ ...ASK, messages, tools: TOOLS, toolsClosed: true }, recordingWork());
    expect(last.lines).toEqual(['Hi there']);
    const [first, second] = requests.map(({ body }) => body);
    expect(JSON.stringify(second)).toMatch(/SEAL.*Found\..*tools are now closed/);
    const start = (body: any) => [
      body.system,
      body.tools,
      body.toolConfig,
      (body.input ?? body.messages)[0].content[0]?.text,
    ];
    expect(start(second)).toEqual(start(first));
    expect(second.store).toBe(provider === 'openai' ? false : undefined);
  });

  test('still shows earlier results to a call that has no tools', async () => {
    const { model, requests } = await serve(provider, streaming(provider, STREAMS[provider].text));
    await model.text({ ...ASK, messages: HISTORY }, recordingWork());
    expect(JSON.stringify(requests[0].body)).toContain('the earlier result');
    expect(requests[0].body.tools ?? requests[0].body.toolConfig).toBeUndefined();
  });

  test('a stream that ends early is transient, and is still counted', async () => {
    const { model } = await serve(provider, streaming(provider, []));
    const work = recordingWork();
    await expect(model.text(ASK, work)).rejects.toMatchObject({ name: 'Transient' });
    expect(work.usage.inputTokens).toBeGreaterThan(0);
  });

  test('a redirect is not followed with the key', async () => {
    const elsewhere = vi.fn();
    const location = await loopback(elsewhere);
    const { model } = await serve(provider, (response) => response.writeHead(307, { location }).end());
    await expect(model.text(ASK, recordingWork())).rejects.toMatchObject({ name: 'Permanent' });
    expect(elsewhere).not.toHaveBeenCalled();
  });
});

const openai = (type: string, code: string | null, message = 'said') => ({
  error: { message, type, param: null, code },
});
const anthropic = (type: string, message = 'said', more = {}) => ({ type: 'error', error: { type, message, ...more } });
const aws = (type: string) => ({ 'x-amzn-errortype': `${type}:http://internal.amazon.com/coral/com.amazon.bedrock/` });
const DAILY = 'Too many tokens per day, please wait before trying again.';
const FORM = 'Model use case details have not been submitted for this account.';
const SAID = { message: 'said' };
const [LIMITED, TRANSIENT, PERMANENT] = ['RateLimited', 'Transient', 'Permanent'].map((name) => ({ name }));
const REFUSED = { name: 'RunStopped', reason: 'refused' };

test.each<[Name, number, object, object, Record<string, string>?]>([
  [
    'openai',
    429,
    openai('requests', 'rate_limit_exceeded'),
    { ...LIMITED, retryAfterMs: 250 },
    { 'retry-after-ms': '250' },
  ],
  ['openai', 429, openai('rate_limit_error', 'slow_down'), LIMITED],
  ['openai', 429, openai('insufficient_quota', 'insufficient_quota'), REFUSED],
  ['openai', 429, openai('error', 'credit_balance_exhausted'), REFUSED],
  ['openai', 429, openai('error', 'project_spend_limit_exceeded'), REFUSED],
  ['openai', 429, openai('error', 'organization_usage_limit_exceeded'), REFUSED],
  ['openai', 429, openai('tokens', 'rate_limit_exceeded', 'Limit 30000, Used 29900, Requested 900.'), LIMITED],
  ['openai', 429, openai('tokens', 'rate_limit_exceeded', 'Request too large: Limit 200, Requested 1005.'), PERMANENT],
  ['openai', 401, openai('invalid_request_error', 'invalid_api_key', `Incorrect API key provided: ${KEY}`), REFUSED],
  ['openai', 404, openai('invalid_request_error', 'model_not_found'), PERMANENT],
  ['openai', 400, openai('invalid_request_error', null), PERMANENT],
  ['openai', 503, openai('server_error', null), TRANSIENT],
  ['anthropic', 429, anthropic('rate_limit_error'), { ...LIMITED, retryAfterMs: 3000 }, { 'retry-after': '3' }],
  [
    'anthropic',
    429,
    anthropic('rate_limit_error', 'said', { details: { error_code: 'enforced_spend_limit_reached' } }),
    REFUSED,
  ],
  ['anthropic', 529, anthropic('overloaded_error'), TRANSIENT],
  ['anthropic', 402, anthropic('billing_error'), REFUSED],
  ['anthropic', 400, anthropic('invalid_request_error', 'You have reached your specified API usage limits.'), REFUSED],
  ['anthropic', 400, anthropic('invalid_request_error', 'Your credit balance is too low'), REFUSED],
  ['anthropic', 400, anthropic('invalid_request_error'), PERMANENT],
  ['anthropic', 401, anthropic('authentication_error', `invalid x-api-key ${KEY}`), REFUSED],
  ['openai-compatible', 402, openai('', null), { ...LIMITED, retryAfterMs: 2000 }, { 'retry-after': '2' }],
  ['openai-compatible', 402, openai('', null, 'Insufficient credits'), REFUSED],
  [
    'bedrock',
    429,
    { message: DAILY },
    { ...REFUSED, message: expect.stringContaining(DAILY) },
    aws('ThrottlingException'),
  ],
  [
    'bedrock',
    404,
    { message: FORM },
    { ...REFUSED, message: expect.stringContaining(FORM) },
    aws('ResourceNotFoundException'),
  ],
  ['bedrock', 429, SAID, LIMITED, aws('ThrottlingException')],
  ['bedrock', 400, SAID, LIMITED, aws('ServiceQuotaExceededException')],
  ['bedrock', 429, SAID, TRANSIENT, aws('ModelNotReadyException')],
  ['bedrock', 408, SAID, TRANSIENT, aws('ModelTimeoutException')],
  ['bedrock', 503, SAID, TRANSIENT, aws('ServiceUnavailableException')],
  ['bedrock', 400, SAID, PERMANENT, aws('ValidationException')],
  ['bedrock', 403, { Message: `not authorized: ${KEY}` }, REFUSED, aws('AccessDeniedException')],
])('%s answering %i %j gives %j', async (provider, status, body, expected, headers) => {
  const { model, requests } = await serve(provider, (response) => sendJson(response, body, status, headers));
  const error = await model.text(ASK, recordingWork()).catch((error) => error);
  expect(error).toMatchObject(expected);
  expect(error.message).toContain(`${provider}:${IDS[provider]} answered ${status}: `);
  expect(inspect(error, { depth: 9 })).not.toContain(KEY);
  // A request that is too large gives up its room for thinking, in two steps.
  expect(requests).toHaveLength(JSON.stringify(body).includes('too large') ? 3 : 1);
});

test.each<[Name, object, object]>([
  ['openai-compatible', openai('server_error', null), TRANSIENT],
  ['openai-compatible', openai('tokens', 'rate_limit_exceeded'), LIMITED],
  ['openai-compatible', openai('insufficient_quota', null), REFUSED],
  ['openai', { type: 'error', sequence_number: 3, ...openai('tokens', 'rate_limit_exceeded') }, LIMITED],
  ['openai', { type: 'response.failed', sequence_number: 3, response: openai('error', 'server_error') }, TRANSIENT],
  ['anthropic', anthropic('overloaded_error'), TRANSIENT],
  ['anthropic', anthropic('rate_limit_error'), LIMITED],
  ['bedrock', { throttlingException: SAID }, LIMITED],
  ['bedrock', { modelStreamErrorException: SAID }, TRANSIENT],
  ['bedrock', { validationException: SAID }, PERMANENT],
])('%s sending %j in a stream gives %j', async (provider, event, expected) => {
  const { model } = await serve(provider, streaming(provider, [event]));
  await expect(model.text(ASK, recordingWork())).rejects.toMatchObject({
    ...expected,
    message: expect.stringContaining('said'),
  });
});

test('Bedrock without an API key signs with the usual credentials', async ({ onTestFinished }) => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('AWS_PROFILE', undefined);
  vi.stubEnv('AWS_ACCESS_KEY_ID', 'dummy');
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'dummy');
  const { model, requests } = await serve('bedrock', streaming('bedrock', STREAMS.bedrock.text), null);
  await model.text(ASK, recordingWork());
  expect(requests[0].request.headers.authorization).toMatch(
    /^AWS4-HMAC-SHA256 Credential=dummy\/\d+\/us-east-1\/bedrock\//,
  );
});

test('a key that no header can hold is refused without being shown', async () => {
  const { model, requests } = await serve('openai', () => {}, `${KEY}\n${KEY}`);
  const error = await model.text(ASK, recordingWork()).catch((error) => error);
  expect(error).toMatchObject(REFUSED);
  expect(error.message).not.toContain(KEY);
  expect(requests).toEqual([]);
});

test('openai: falls back on chat completions at a gateway that has no Responses API, and remembers', async () => {
  const { model, requests } = await serve('openai', (response, { request }) =>
    request.url.endsWith('/responses')
      ? response.writeHead(404).end('404 page not found')
      : streaming('openai-compatible', STREAMS['openai-compatible'].text)(response),
  );
  for (const _ of [1, 2]) expect(await model.text(ASK, recordingWork())).toBe('Hi there');
  expect(requests.map(({ request }) => request.url)).toEqual(['/responses', '/chat/completions', '/chat/completions']);
});

test('thinking that Anthropic refuses is left out of that call, and sent again in the next', async () => {
  const refusal = anthropic('invalid_request_error', 'messages.1.content.0: Invalid `signature` in `thinking` block');
  const { model, requests } = await serve('anthropic', (response) =>
    requests.length === 1 ? sendJson(response, refusal, 400) : streaming('anthropic', STREAMS.anthropic.text)(response),
  );
  const thinking = { type: 'reasoning', text: '', signed: { anthropic: { signature: 'SEAL' } } } as const;
  const said = { role: 'assistant' as const, text: 'Yes', parts: [thinking, { type: 'text' as const, text: 'Yes' }] };
  for (const _ of [1, 2])
    await model.lines({ ...ASK, messages: [...ASK.messages, said, ...ASK.messages] }, recordingWork());
  expect(requests.map(({ body }) => JSON.stringify(body).includes('SEAL'))).toEqual([true, false, true]);
});

test("Bedrock's guardrail is sent, and named when it steps in", async () => {
  const stopped = streaming('bedrock', [{ messageStop: { stopReason: 'guardrail_intervened' } }]);
  const { model, requests } = await serve('bedrock', stopped, KEY, { guardrail: { id: 'abc123', version: '2' } });
  await expect(model.text(ASK, recordingWork())).rejects.toMatchObject({
    ...PERMANENT,
    message: expect.stringContaining('guardrail abc123'),
  });
  expect(requests[0].body.guardrailConfig).toEqual({ guardrailIdentifier: 'abc123', guardrailVersion: '2' });
});
