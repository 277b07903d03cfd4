import { ProtocolError } from '@modelcontextprotocol/client';
import { connectionFailed } from '../../calls/http-errors.ts';
import { untilAborted } from '../../calls/shared-calls.ts';
import { messageOf, Permanent, RateLimited, RunStopped, Transient } from '../../contracts/errors.ts';
import { contentId } from '../../contracts/hash.ts';
import type { Secrets } from '../../contracts/settings.ts';
import { hasNoAddress, mcpResults } from './mcp-results.ts';
import { type McpSession, openSession } from './mcp-session.ts';
import { causeOf, type Provider, SEARCH_TIMEOUT_MS } from './provider.ts';

const INTERNAL_ERROR = -32603;

/** One session for each server and token, for as long as the process lives or the server answers. */
const sessions = new Map<string, Promise<McpSession>>();

/** The search services' own servers, by their package's name, and the key that each reads from its environment. */
const OWN_SERVERS = { 'tavily-mcp': 'TAVILY_API_KEY', 'brave-search-mcp-server': 'BRAVE_API_KEY' };

async function keysFor(command: string[], token: string | undefined, secrets: Secrets) {
  const keys: Record<string, string> = {};
  for (const [server, name] of Object.entries(OWN_SERVERS)) {
    const named = command.some((part) => part.split(/[\\/@\s]/).includes(server));
    const key = named && ((await secrets(name)) ?? token);
    if (key) keys[name] = key;
  }
  return keys;
}

/** A tool reports its failure in words, so the words decide whether to try again. */
function toolError(message: string): Error {
  if (/QUOTA_LIMITED|SUBSCRIPTION_TOKEN|usage limit|invalid api.?key/i.test(message))
    return new RunStopped('refused', message);
  const seconds = /retry after:? (\d+) ?s/i.exec(message)?.[1];
  if (seconds || /\b429\b|rate.?limit|(?:too many|excessive) requests/i.test(message))
    return new RateLimited(message, { retryAfterMs: Number(seconds) * 1000 || undefined });
  const lasting = /\b(?:40[0-4]|422)\b|unauthori[sz]ed|forbidden|invalid|api.?key|credit|quota|\bquery\b/i.test(
    message,
  );
  return lasting ? new Permanent(message) : new Transient(message);
}

export const mcp: Provider = async ({ query, settings, secrets, signal }) => {
  const token = await secrets('MCP_SEARCH_TOKEN');
  const keys = await keysFor(settings.command ?? [], token, secrets);
  const key = contentId(JSON.stringify([settings, token, keys]));
  const opening = sessions.get(key) ?? openSession(settings, token, keys);
  sessions.set(key, opening);
  const hidden = [...Object.values(keys), ...(token ? [token, encodeURIComponent(token)] : [])];
  const unsaid = (error: unknown) =>
    `the MCP search failed: ${hidden.reduce((text, secret) => text.replaceAll(secret, '***'), messageOf(error))}`;

  const call = async () => {
    const { client, tool, argumentsFor } = await untilAborted(opening, signal);
    return {
      tool,
      reply: await client.callTool(
        { name: tool, arguments: argumentsFor(query) },
        { signal, timeout: SEARCH_TIMEOUT_MS },
      ),
    };
  };
  const { tool, reply } = await call().catch((error) => {
    signal.throwIfAborted();
    if (error instanceof ProtocolError)
      throw error.code === INTERNAL_ERROR ? toolError(unsaid(error)) : new Permanent(unsaid(error));
    const sorted = error instanceof RunStopped || error instanceof RateLimited || error instanceof Transient;
    // A session that never opened, or whose server went away, is opened afresh by the next attempt.
    const forget = () => sessions.get(key) === opening && sessions.delete(key);
    opening.then(({ client }) => (!sorted && forget() ? client.close() : undefined), forget).catch(() => {});
    throw sorted ? error : connectionFailed(error, unsaid(causeOf(error)));
  });
  const said = reply.content.map((block) => (block.type === 'text' ? block.text : '')).join(' ');
  // Brave's server marks an empty result as an error.
  if (reply.isError && /\bno (?:web )?results\b/i.test(said)) return [];
  if (reply.isError) throw toolError(unsaid(said));
  const results = mcpResults(reply, tool);
  // Tavily's does not mark a refusal as one. Its results always have addresses.
  if (tool === 'tavily_search' && results.some(hasNoAddress)) throw toolError(unsaid(said));
  return results;
};
