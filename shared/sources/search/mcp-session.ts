import type { ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { Client, StreamableHTTPClientTransport, type Tool } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { errorForStatus } from '../../calls/http-errors.ts';
import { withToken } from '../../calls/without-secrets.ts';
import { messageOf, RunStopped } from '../../contracts/errors.ts';
import type { SearchSettings } from '../../contracts/settings.ts';
import { SEARCH_TIMEOUT_MS } from './provider.ts';

const QUERY_ARGUMENT = /^(?:query|q|search_?(?:query|terms?)?|keywords?|text|question)$/i;

export interface McpSession {
  client: Client;
  tool: string;
  argumentsFor(query: string): Record<string, unknown>;
}

/** A server that waits for its next search must not keep the command from ending, nor outlive it. */
class BackgroundTransport extends StdioClientTransport {
  override async start(): Promise<void> {
    await super.start();
    const child = (this as unknown as { _process: ChildProcess })._process;
    for (const handle of [child, ...(child.stdio as unknown as (Socket | null)[])]) handle?.unref();
    const end = () => child.kill();
    process.once('exit', end);
    child.once('exit', () => process.off('exit', end));
  }
}

const sortedFetch: typeof fetch = async (url, init) => {
  // The stream of server notices is optional, and would hold the process open.
  if (init?.method === 'GET') return new Response(null, { status: 405 });
  const response = await fetch(url, init);
  const { status, headers } = response;
  const complaint = `the MCP server answered ${status}`;
  if (status === 401 || status === 403) throw new RunStopped('refused', `${complaint}; check MCP_SEARCH_TOKEN`);
  if (status === 429 || status >= 500) throw errorForStatus(status, headers, complaint);
  return response;
};

function chooseTool(tools: Tool[], named: string | undefined): Tool {
  const names = (pattern: RegExp) => tools.filter(({ name }) => pattern.test(name));
  const choices = named
    ? [tools.filter(({ name }) => name === named)]
    : [names(/^search$/i), names(/web.?search/i), names(/(?<!re)search/i)];
  const [tool] = choices.find(({ length }) => length === 1) ?? [];
  if (tool) return tool;
  const problem = named ? `has no tool named ${named}` : 'has no one obvious search tool';
  throw new RunStopped(
    'refused',
    `the MCP server ${problem}; set search.tool to one of: ${tools.map(({ name }) => name).join(', ')}`,
  );
}

function queryArguments({ name, inputSchema }: Tool): McpSession['argumentsFor'] {
  const properties = (inputSchema.properties ?? {}) as Record<string, { type?: unknown }>;
  const { required = [] } = inputSchema;
  const key =
    Object.keys(properties).find((other) => QUERY_ARGUMENT.test(other)) ?? required[0] ?? Object.keys(properties)[0];
  if (!key) throw new RunStopped('refused', `the MCP tool ${name} takes no query; set search.tool to one that does`);
  return (query) => ({ [key]: properties[key]?.type === 'array' ? [query] : query });
}

export async function openSession(
  { url, command = [], tool }: SearchSettings,
  token: string | undefined,
  keys: Record<string, string>,
): Promise<McpSession> {
  const [program, ...args] = command;
  if (!program && !url)
    throw new RunStopped('refused', 'the MCP search server is not named; set search.url or search.command');
  const transport = program
    ? new BackgroundTransport({
        command: program,
        args,
        env: { ...keys, ...(token && { MCP_SEARCH_TOKEN: token }) },
        stderr: 'ignore',
      })
    : new StreamableHTTPClientTransport(new URL(withToken(url ?? '', token)), {
        fetch: sortedFetch,
        requestInit: { headers: token ? { authorization: `Bearer ${token}` } : {} },
      });
  const client = new Client({ name: 'fanmerge', version: '1' });
  try {
    await client.connect(transport, { timeout: SEARCH_TIMEOUT_MS });
    const chosen = chooseTool((await client.listTools(undefined, { timeout: SEARCH_TIMEOUT_MS })).tools, tool);
    return { client, tool: chosen.name, argumentsFor: queryArguments(chosen) };
  } catch (error) {
    client.close().catch(() => {});
    if (!program || error instanceof RunStopped) throw error;
    throw new RunStopped(
      'refused',
      `the MCP server ${program} did not start: ${messageOf(error)}; run its command to see why`,
    );
  }
}
