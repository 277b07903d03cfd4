// The command, the library, the API and MCP, on one data folder.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { execa } from 'execa';
import type { RunRequest } from '../shared/contracts/run.ts';
import { followRun } from '../shared/runs/follow.ts';
import { CLI, median, rounded, scratchFolder, timeCli } from './measure.ts';

const { PATH = '', HOME = '', XDG_CACHE_HOME = '', FANMERGE_WEIGHTS = '' } = process.env;

/** `source` is the flags that say where to look. */
export async function openInterfaces(source: string[], cwd: string) {
  const library: typeof import('../index.ts') = await import(new URL('../dist/index.js', import.meta.url).href);
  const env = { PATH, HOME, XDG_CACHE_HOME, FANMERGE_WEIGHTS, FANMERGE_HOME: scratchFolder() };
  const server = execa(process.execPath, [CLI, 'serve', '--port', '0', ...source], { env, reject: false });
  const url = new URL((await once(createInterface(server.stdout), 'line'))[0]);
  const api = new library.ApiClient({ endpoint: url.origin, token: url.searchParams.get('token') ?? '' });
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp', ...source], cwd, env }),
  );
  const follow = (runId: string) => followRun(api, runId).then(() => api.report(runId));
  return {
    library,
    env,
    api,
    follow,
    apiRun: async (request: RunRequest) => follow((await api.start(request)).runId),
    mcp: async (name: string, input: Record<string, unknown>) =>
      (await client.callTool({ name, arguments: input })).structuredContent as { status?: string },
    cli: async (...args: string[]) => JSON.parse((await timeCli([...args, '--json'], { cwd, env })).stdout),
    async close() {
      server.kill();
      await client.close();
    },
  };
}

/** The median seconds of each way to do a job. A result's status, if it has one, must be among `statuses`. */
export async function timeEach(ways: Record<string, () => Promise<unknown>>, statuses = ['complete'], times = 3) {
  const figures: Record<string, number> = {};
  for (const [name, run] of Object.entries(ways)) {
    const seconds = [];
    while (seconds.length < times) {
      const started = performance.now();
      const result = await run();
      const { status } = (result ?? { status: 'nothing' }) as { status?: unknown };
      if (typeof status === 'string' && !statuses.includes(status))
        throw new Error(`Through ${name}, the job ended as ${status}.`);
      seconds.push((performance.now() - started) / 1000);
    }
    figures[name] = rounded(median(seconds));
  }
  return figures;
}
