import { type FakeReply, type FakeRequest, fakeModel } from './fake-model.ts';
import { loopback, sendJson } from './loopback.ts';
import { sourcesShown } from './played-researcher.ts';

export interface Call {
  role: 'planner' | 'follow-ups' | 'researcher' | 'groups' | 'writer' | 'probe';
  topic: string | undefined;
  request: FakeRequest;
}

const ROLES = {
  'Split the question': 'planner',
  'You review research': 'follow-ups',
  'You research one topic': 'researcher',
  'You are given numbered': 'groups',
  'You write the final': 'writer',
  'This is a test of the connection': 'probe',
} as const;

/**
 * A SearXNG, its pages, and a model that plays every role honestly. `pages` has a text for each path, and a search
 * returns the pages whose path starts with the query's first word. `script` may answer a call in the model's place.
 */
export async function modelWorld(
  topics: string[],
  script: (call: Call) => FakeReply | 'hang' | Promise<FakeReply> = () => undefined,
) {
  const pages: Record<string, string> = Object.fromEntries(
    topics.map((topic) => [topic, `The price of ${topic} is $10.`]),
  );
  const searches: string[] = [];
  const web = await loopback(({ url }, response) => {
    const { pathname, searchParams } = new URL(url, web);
    if (pathname !== '/search') {
      const text = pages[pathname.slice(1)];
      return response.writeHead(text ? 200 : 404, { 'content-type': 'text/plain' }).end(text);
    }
    const [word] = searchParams.get('q').split(' ');
    searches.push(word);
    const paths = Object.keys(pages).filter((path) => path.startsWith(word));
    sendJson(response, {
      results: paths.map((path) => ({ url: `${web}/${path}`, title: path, content: 'A price list.' })),
    });
  });

  const calls: Call[] = [];
  const model = await fakeModel(async (request) => {
    const [, role] = Object.entries(ROLES).find(([opening]) => request.system.startsWith(opening));
    const call = { role, topic: role === 'researcher' ? request.user.match(/^Topic: (.*)$/m)[1] : undefined, request };
    calls.push(call);
    const reply = await script(call);
    return reply === 'hang' ? undefined : (reply ?? honestReply(call, topics));
  });
  return {
    pages,
    searches,
    calls,
    settings: {
      search: { name: 'searxng', url: web } as const,
      allowHosts: ['127.0.0.1'],
      models: { planner: model.settings, researcher: model.settings, writer: model.settings },
    },
    args: [...model.args, '--search', 'searxng', '--allow-host', '127.0.0.1'],
    env: { ...model.env, SEARXNG_URL: web },
  };
}

/** A researcher reads each result, then reports the prices. */
export function honestReply({ role, request }: Call, topics: string[]): Exclude<FakeReply, string | undefined> {
  if (role === 'planner') return { json: { topics: topics.map((name) => ({ name, brief: `${name} price` })) } };
  if (role === 'probe') return { text: 'OK' };
  if (role === 'follow-ups') return { json: { topics: [] } };
  if (role === 'groups') return { json: { groups: [] } };
  if (role === 'writer') return { text: request.user.replace(/^.*?^(\[\d+\]) ([^\n]*?)\.? \(.*/ms, '$2 $1.') };
  const sources = sourcesShown(request.body.messages);
  const facts = sources
    .flatMap(({ lines }) => lines)
    .flatMap(({ label, text }) => {
      const [, subject, value] = text.match(/The price of (.*) is (\$\d+)\./) ?? [];
      return subject ? `${label} | ${subject} | price | ${value}` : [];
    });
  const hasRead = request.body.messages.some(({ role }) => role === 'tool');
  if (facts.length > 0 || hasRead || sources.length === 0) return { text: facts.join('\n') || 'none' };
  return { toolCalls: sources.map(({ url }) => ({ name: 'read', input: { source: url } })) };
}
