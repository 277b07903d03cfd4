import { util } from 'zod';
import { callService } from '../calls/call-service.ts';
import { headersOf, readAtMost, sendRequest } from '../calls/http.ts';
import { connectionFailed, errorForStatus } from '../calls/http-errors.ts';
import { secretsInUrl, withoutSecrets, withToken } from '../calls/without-secrets.ts';
import { InputError, messageOf, Permanent } from '../contracts/errors.ts';
import type { Finding } from '../contracts/finding.ts';
import { readFinding } from '../contracts/finding-input.ts';
import { LIMITS } from '../contracts/limits.ts';
import type { Work } from '../contracts/work.ts';
import type { Services } from '../store/services.ts';
import type { Assignment } from './assignment.ts';

/** Asks the operator's own agent, over HTTP, for one topic's finding. */
export async function askOwnResearcher(
  url: string,
  assignment: Assignment,
  services: Services,
  work: Work,
): Promise<Finding> {
  const { question, topic, fields, upstream } = assignment;
  const body = JSON.stringify({
    runId: work.runId,
    question,
    topic: { name: topic.name, brief: topic.brief },
    fields,
    upstream,
  });
  const token = (await services.secrets('RESEARCHER_TOKEN'))?.trim();
  const address = withToken(url, token);
  const secrets = [token, ...secretsInUrl(address)];
  const send = ({ signal }: { signal: AbortSignal }) => post(address, body, token, signal);
  const call = { key: `researcher:${url}`, kind: 'researcher', send, secrets } as const;
  const reply = withoutSecrets(await callService(call, work, services.table), [token]);
  try {
    return parseReply(reply, topic.name, token);
  } catch (error) {
    // Only here, since a plain value in the query, such as a language, belongs in a finding.
    if (error instanceof Error) error.message = withoutSecrets(error.message, secrets);
    throw error;
  }
}

async function post(url: string, body: string, token: string | undefined, signal: AbortSignal): Promise<string> {
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  const dropped = (error: NodeJS.ErrnoException): never => {
    throw error instanceof Permanent
      ? error
      : connectionFailed(error, `the connection to the researcher failed: ${error.code ?? messageOf(error)}`);
  };
  const response = await sendRequest(new URL(url), { method: 'POST', headers, body, signal }).catch(dropped);
  const { statusCode: status = 0 } = response;
  if (status !== 200) {
    response.destroy();
    throw errorForStatus(status, headersOf(response), `the researcher answered HTTP ${status}`);
  }
  const tooLarge = () =>
    new Permanent(`the researcher's finding is over the limit of ${LIMITS.findingBytes / 2 ** 20} MB`);
  return new TextDecoder().decode(await readAtMost(response, LIMITS.findingBytes, tooLarge).catch(dropped));
}

function parseReply(text: string, topic: string, token: string | undefined): Finding {
  // JSON can spell a token in many ways, so its strings are cleaned once they are read.
  const cleaned = (_key: string, value: unknown) =>
    typeof value === 'string' ? withoutSecrets(value, [token]) : value;
  try {
    const reply = JSON.parse(text, token ? cleaned : undefined);
    const finding = readFinding(util.isObject(reply) ? { ...reply, topic } : reply);
    if ('error' in finding) throw new Permanent(`the researcher reported: ${messageOf(finding.error)}`);
    return {
      ...finding,
      sources: finding.sources.map((source) =>
        source.published ? { publishedFrom: 'researcher', ...source } : source,
      ),
    };
  } catch (error) {
    if (error instanceof SyntaxError)
      throw new Permanent(`the researcher's answer is not valid JSON: ${error.message}`);
    if (error instanceof InputError) throw new Permanent(`the researcher's answer is not a finding: ${error.message}`);
    throw error;
  }
}
