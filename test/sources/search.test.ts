import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { type SearchSettings, settingsSchema } from '../../shared/contracts/settings.ts';
import { openRetrieval } from '../../shared/sources/open-retrieval.ts';
import { checkSearch } from '../../shared/sources/search/index.ts';
import { mcpResults } from '../../shared/sources/search/mcp-results.ts';
import { indexRoots } from '../finding/library.ts';
import { loopback, sendJson } from '../support/loopback.ts';
import { scratch } from '../support/scratch.ts';
import { testServices } from '../support/services.ts';
import { recordingWork } from '../support/work.ts';

const KEYS: Record<string, string> = { TAVILY_API_KEY: 'tvly-1', BRAVE_API_KEY: 'brave-1', MCP_SEARCH_TOKEN: 'mcp-1' };
const secrets = async (name: string) => KEYS[name];
const RESULT = {
  url: 'https://a.example/',
  title: 'A & B',
  text: 'It is $5.',
  published: '2026-09-20',
  publishedFrom: 'search',
};

function searcher(
  search: SearchSettings,
  { corpus = undefined as string | undefined, services = testServices(KEYS) } = {},
) {
  const work = recordingWork();
  const retrieval = openRetrieval({ runId: 'run', settings: settingsSchema.parse({ search }), corpus }, services);
  const sources = async (query: string) => (await retrieval.find(query, work)).excerpts.map(({ source }) => source);
  return { work, search: sources };
}

/** Answers with each reply in turn, and then repeats the last. */
async function service(...replies: [body: unknown, status?: number, headers?: Record<string, string>][]) {
  const requests: any[] = [];
  const url = await loopback(({ method, url, headers }, response, body) => {
    requests.push({ method, url, headers, body: body && JSON.parse(body) });
    sendJson(response, ...replies[Math.min(requests.length, replies.length) - 1]);
  });
  return { url, requests };
}

describe('wire formats', () => {
  test('Tavily', async () => {
    const { url, requests } = await service([
      {
        results: [
          {
            url: RESULT.url,
            title: 'A & B',
            content: 'It is $5.',
            score: 0.9,
            published_date: 'Sun, 20 Sep 2026 10:00:00 GMT',
          },
        ],
      },
    ]);
    const { search, work } = searcher({ name: 'tavily', url });
    expect(await search('fee')).toEqual([RESULT]);
    expect(requests).toMatchObject([
      { method: 'POST', url: '/search', headers: { authorization: 'Bearer tvly-1' }, body: { query: 'fee' } },
    ]);
    expect(work.usage.searches).toBe(1);
  });

  test('Brave, whose snippets are HTML and whose queries are at most 50 words', async () => {
    const result = {
      url: RESULT.url,
      title: 'A &amp; B',
      description: 'It is <strong>$5</strong>.',
      page_age: '2026-09-20T10:00:00',
    };
    const { url, requests } = await service(
      [{ type: 'search', web: { results: [result] } }],
      [{ type: 'search', query: {} }],
    );
    const { search } = searcher({ name: 'brave', url });
    expect(await search('fee '.repeat(70))).toEqual([RESULT]);
    expect(await search('nothing')).toEqual([]);
    expect(requests[0].headers).toMatchObject({ 'x-subscription-token': 'brave-1', 'cache-control': 'no-cache' });
    const { pathname, searchParams } = new URL(requests[0].url, url);
    expect([pathname, searchParams.get('q')?.split(' ').length]).toEqual(['/res/v1/web/search', 50]);
  });

  test('SearXNG on loopback, where one page under several URLs is one source', async () => {
    const results = [
      {
        url: 'https://a.example/?utm_source=x#top',
        title: 'A & B',
        content: 'It is $5.',
        publishedDate: '2026-09-20T00:00:00',
      },
      { url: 'http://www.a.example', title: 'Again', content: 'It is $5.', publishedDate: null },
      { url: 'javascript:alert(1)', title: 'No page' },
    ];
    const { url, requests } = await service(
      [{ results, unresponsive_engines: [['bing', 'timeout']] }],
      [{ results: results.slice(1) }],
    );
    const { search } = searcher({ name: 'searxng', url: `${url}/searx/` });
    expect(await search('!!g a&b')).toEqual([RESULT]);
    expect(await search('again')).toMatchObject([{ url: RESULT.url }]);
    expect(requests[0].url).toBe('/searx/search?q=g+a%26b&format=json');
  });
});

describe('errors', () => {
  const braveError = (code: string) => ({ type: 'ErrorResponse', error: { code, detail: code } });
  const limits = (remaining: string, limit = '1, 2000') => ({
    'x-ratelimit-limit': limit,
    'x-ratelimit-remaining': remaining,
    'x-ratelimit-reset': '1, 99999',
  });
  test.each<[SearchSettings['name'], number, unknown, Record<string, string>, object]>([
    ['tavily', 429, {}, { 'retry-after': '7' }, { name: 'RateLimited', retryAfterMs: 7000 }],
    [
      'tavily',
      401,
      { detail: { error: 'Bad key tvly-1' } },
      {},
      { reason: 'refused', message: 'Tavily answered 401: Bad key ***; check TAVILY_API_KEY' },
    ],
    ['tavily', 432, { detail: { error: 'Over your plan' } }, {}, { reason: 'refused' }],
    ['tavily', 400, { detail: { error: 'Query is too short' } }, {}, { name: 'Permanent' }],
    ['tavily', 502, 'Bad gateway', {}, { name: 'Transient' }],
    ['tavily', 200, 'A login page', {}, { name: 'Transient' }],
    ['brave', 307, {}, { location: '/elsewhere' }, { name: 'Permanent' }],
    ['brave', 429, braveError('RATE_LIMITED'), limits('0, 1500'), { name: 'RateLimited', retryAfterMs: 1000 }],
    ['brave', 429, braveError('RATE_LIMITED'), limits('0, 0', '50, 0'), { name: 'RateLimited' }],
    ['brave', 429, braveError('RATE_LIMITED'), limits('0, 0'), { reason: 'refused' }],
    ['brave', 422, braveError('SUBSCRIPTION_TOKEN_INVALID'), {}, { reason: 'refused' }],
    ['searxng', 403, 'Forbidden', {}, { reason: 'refused', message: expect.stringContaining('search.formats') }],
    ['searxng', 429, 'Too Many Requests', {}, { name: 'RateLimited' }],
    ['mcp', 429, {}, { 'retry-after': '2' }, { name: 'RateLimited', retryAfterMs: 2000 }],
    ['mcp', 401, {}, {}, { reason: 'refused' }],
  ])('%s %i, case %#', async (name, status, body, headers, error) => {
    const { url } = await service([body, status, headers]);
    await expect(checkSearch({ name, url }, secrets)).rejects.toMatchObject(error);
  });

  test('a missing key is named, and nothing is sent', async () => {
    const { url, requests } = await service([{}]);
    await expect(checkSearch({ name: 'tavily', url }, async () => undefined)).rejects.toThrow(
      /TAVILY_API_KEY is not set/,
    );
    expect(requests).toEqual([]);
  });

  test('a throttled search is tried again', async () => {
    const { url } = await service([{}, 429, { 'retry-after-ms': '10' }], [{ results: [{ url: RESULT.url }] }]);
    expect(await searcher({ name: 'searxng', url }).search('fee')).toHaveLength(1);
  });

  test('a 200 with nothing because the engines failed is retried, and is never "no results"', async () => {
    const { url, requests } = await service([{ results: [], unresponsive_engines: [['google', 'CAPTCHA']] }]);
    await expect(searcher({ name: 'searxng', url }).search('fee')).rejects.toMatchObject({
      name: 'Transient',
      message: "SearXNG's engines failed: google: CAPTCHA",
    });
    expect(requests.length).toBeGreaterThan(1);
  });
});

test('documents and the web are searched together, and documents alone reach no page', async () => {
  const services = testServices();
  const documents = await indexRoots([scratch({ 'a.txt': 'The fee is $7.' })], services);
  const { url, requests } = await service([{ results: [{ url: RESULT.url }] }]);
  await expect(documents.read(url)).rejects.toThrow(/no document named/);
  expect(requests).toEqual([]);
  const both = await searcher({ name: 'searxng', url }, { corpus: documents.corpus, services }).search('fee');
  expect(both.map((source) => source.url)).toEqual(['a.txt', RESULT.url]);
});

describe('MCP', () => {
  const command = [process.execPath, fileURLToPath(new URL('mcp-server.mjs', import.meta.url))];

  test('on stdio, one server takes every search, and is started again if it dies', async () => {
    const { search } = searcher({ name: 'mcp', command });
    const [[first], [second]] = await Promise.all([search('one'), search('two')]);
    expect([first.text, second.text, second.title]).toEqual(['one mcp-1', 'two mcp-1', first.title]);
    await expect(search('refuse')).rejects.toMatchObject({ reason: 'refused' });
    process.kill(Number(first.title), 'SIGKILL');
    expect((await search('three'))[0].title).not.toBe(first.title);
  });

  test('a waiting server does not keep the process alive', async () => {
    const script = `const { checkSearch } = await import('./shared/sources/search/index.ts');
      console.log(await checkSearch(${JSON.stringify({ name: 'mcp', command })}, async () => undefined));`;
    const { stdout } = await execa(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], {
      timeout: 25_000,
    });
    expect(stdout).toMatch(/^mcp answered a search with 1 result/);
  });

  test('a wrong tool or program is named', async () => {
    await expect(checkSearch({ name: 'mcp', command, tool: 'find' }, secrets)).rejects.toThrow(
      /one of: fetch_page, acme_web_search/,
    );
    await expect(checkSearch({ name: 'mcp', command: [`${scratch()}/none`] }, secrets)).rejects.toThrow(
      /did not start/,
    );
  });

  test('over HTTP, with its token as a bearer and in the URL', async () => {
    const url = await loopback((request, response, body) => {
      const { id, method, params } = JSON.parse(body);
      if (request.headers.authorization !== 'Bearer mcp-1') return sendJson(response, {}, 401);
      if (request.url !== '/mcp-1/mcp?apiKey=mcp-1') return sendJson(response, {}, 403);
      if (id === undefined) return response.writeHead(202).end();
      const result = {
        initialize: {
          protocolVersion: '2025-06-18',
          capabilities: { tools: {} },
          serverInfo: { name: 'test', version: '1' },
        },
        'tools/list': {
          tools: [{ name: 'search', inputSchema: { type: 'object', properties: { query: { type: 'string' } } } }],
        },
        'tools/call': {
          content: [
            {
              type: 'text',
              text: `Title: A & B\nURL: ${RESULT.url}\nPublished: 2026-09-20\nContent: ${params?.arguments?.query}`,
            },
          ],
        },
      }[method as string];
      return response
        .writeHead(200, { 'content-type': 'text/event-stream' })
        .end(`data: ${JSON.stringify({ jsonrpc: '2.0', id, result })}\n\n`);
    });
    expect(await searcher({ name: 'mcp', url: `${url}/{token}/mcp?apiKey={token}` }).search('It is $5.')).toEqual([
      RESULT,
    ]);
  });

  const said = (text: string) => ({ content: [{ type: 'text', text }] });
  test.each([
    [{ structuredContent: { results: [{ url: 'https://a.example/' }] } }, ['https://a.example/']],
    [{ content: [{ type: 'resource', resource: { uri: 'wiki://fees', text: 'Text' } }] }, ['wiki://fees']],
    [
      said('Title: A\nDescription: a\nURL: https://a.example/\n\nTitle: B\nURL: https://b.example/'),
      ['https://a.example/', 'https://b.example/'],
    ],
    [
      said('1. [A](https://a.example/) - about a\n2. [B](https://b.example/)'),
      ['https://a.example/', 'https://b.example/'],
    ],
    [said('The fee is $5.'), [expect.stringMatching(/^mcp:search\//)]],
    [said('No results found.'), []],
    [said('{"query":"fee","results":[]}'), []],
  ])('result shape %#', (reply, urls) => expect(mcpResults(reply, 'search').map(({ url }) => url)).toEqual(urls));
});
