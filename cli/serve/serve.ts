import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { type Fetch, site } from '../../local/site.ts';
import { InputError } from '../../shared/contracts/errors.ts';
import { findEndpoint, type PlaceFlags } from '../config/endpoint.ts';
import { refuseSettingFlags, type SettingFlags } from '../config/flags.ts';
import type { Environment } from '../environment.ts';
import { openClient } from '../remote.ts';
import { localApi, type Served } from './local-api.ts';
import { proxyTo } from './proxy.ts';

const SHORTEST_TOKEN = 16;
/** For requests and announcements under way. */
const CLOSING_MS = 5_000;
/** Longer than a client keeps an idle connection, so that it never sends on one that is being closed. */
const KEEP_ALIVE_MS = 65_000;

export async function serve(flags: SettingFlags & PlaceFlags & { port: string }, env: Environment): Promise<void> {
  const port = /^\d{1,5}$/.test(flags.port) ? Number(flags.port) : Number.NaN;
  if (!(port <= 65_535)) throw new InputError('--port must be a whole number up to 65535; 0 picks a free port.');
  const endpoint = await findEndpoint(flags, env);
  // With an endpoint, FANMERGE_TOKEN is that API's, and must not end up in a browser.
  const token = (!endpoint && env.FANMERGE_TOKEN?.trim()) || randomBytes(24).toString('base64url');
  if (token.length < SHORTEST_TOKEN)
    throw new InputError(`FANMERGE_TOKEN must have at least ${SHORTEST_TOKEN} characters.`);
  if (endpoint) {
    refuseSettingFlags(flags);
    if ([`http://127.0.0.1:${port}`, `http://localhost:${port}`].includes(endpoint.url)) {
      throw new InputError('The endpoint is this server itself; add --endpoint local.');
    }
    console.error(`Requests go on to ${endpoint.url}.`);
  }
  const { api, work }: Served = endpoint ? { api: proxyTo(openClient(endpoint, env)) } : await localApi(flags, env);

  const stopping = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stopping.abort());
  const server = await listen(site(api, token), port);
  console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${encodeURIComponent(token)}`);
  const working = work?.(stopping.signal);
  if (!stopping.signal.aborted) await once(stopping.signal, 'abort');
  // A connection that is answering now becomes idle later.
  setInterval(() => server.closeIdleConnections(), 50).unref();
  await Promise.race([Promise.all([once(server.close(), 'close'), working]), sleep(CLOSING_MS)]);
}

/** To limit a body of unknown length, Hono copies the request, and the adapter's stand-in for one cannot be copied. */
function copyable(request: Request): Request {
  const { method, headers } = request;
  if (method !== 'POST' || headers.has('content-length')) return request;
  return new Request(request.url, { method, headers, body: request.body, duplex: 'half' } as RequestInit);
}

async function listen(fetch: Fetch, port: number): Promise<Server> {
  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE_MS },
    getRequestListener((request) => fetch(copyable(request)), { overrideGlobalObjects: false }),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === 'EADDRINUSE' ? 'is in use' : `cannot be used (${code})`;
    throw new InputError(`Port ${port} ${cause}; choose another with --port, or --port 0 for a free one.`);
  });
  return server;
}
