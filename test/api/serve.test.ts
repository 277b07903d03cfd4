import { once } from 'node:events';
import { get, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { AwsV4Signer } from 'aws4fetch';
import { expect, test } from 'vitest';
import { topicsNamed } from '../support/api.ts';
import { fanmerge, fanmergeJson } from '../support/cli.ts';
import { loopback, sendJson } from '../support/loopback.ts';
import { fakeResearcher, findingFor, HANG, topicFlags } from '../support/researcher.ts';
import { scratch } from '../support/scratch.ts';
import { startServe, until } from '../support/serve.ts';

test('serve needs its token, and refuses another Host or Origin', async () => {
  const { origin, token, client } = await startServe();
  const status = async (headers: Record<string, string>, path = '/runs') => {
    const [response] = await once(get(origin + path, { headers, agent: false }), 'response');
    return response.resume().statusCode;
  };
  const authorization = `Bearer ${token}`;
  expect(await status({ authorization, origin })).toBe(200);
  expect(await status({ authorization }, '/openapi.json')).toBe(200);
  expect(await status({})).toBe(401);
  expect(await status({ authorization: `${authorization}x` })).toBe(401);
  expect(await status({ authorization, host: 'rebound.example' })).toBe(403);
  expect(await status({ host: '127.0.0.1.rebound.example' }, '/')).toBe(403);
  expect(await status({ authorization, origin: 'https://other.example' })).toBe(403);
  expect(await status({ authorization, origin: 'null' })).toBe(403);
  expect(await status({ authorization }, '/..%2fcli.js')).toBe(404);
  await expect(client.start({ question: 'Q' })).rejects.toThrow(/no source.*--docs/);
  expect(await fanmerge(['serve', '--port', new URL(origin).port])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('is in use'),
  });
});

test('a POST needs no Content-Length, also through a serve in front', async () => {
  const server = await startServe((await fakeResearcher()).args);
  const proxy = await startServe(['--endpoint', server.origin], { env: { FANMERGE_TOKEN: server.token } });
  for (const { origin, token } of [server, proxy]) {
    const post = async (path: string, chunks: string[]) => {
      const sent = request(origin + path, { method: 'POST', headers: { authorization: `Bearer ${token}` } });
      // With no body, `curl -X POST` sends neither header.
      if (chunks.length === 0) for (const name of ['content-length', 'transfer-encoding']) sent.removeHeader(name);
      for (const chunk of chunks) sent.write(chunk);
      const [response] = await once(sent.end(), 'response');
      return { status: response.statusCode, ...((await json(response)) as any) };
    };
    const { status, runId } = await post('/runs', ['{"question":', '"rice"}']);
    expect([status, await post(`/runs/${runId}/cancel`, [])]).toEqual([202, { status: 202, runId }]);
    expect(await post('/runs', ['x'.repeat(4 * 2 ** 20), 'x'])).toMatchObject({ status: 413 });
  }
});

test.each(['SIGTERM', 'SIGKILL'] as const)('after %s, the next serve finishes the run', async (signal) => {
  const home = scratch();
  const researcher = await fakeResearcher(({ topic, attempt }) =>
    topic === 'slow' && attempt === 1 ? HANG : undefined,
  );
  const first = await startServe(researcher.args, { home });
  const { runId } = await first.client.start({ question: 'Q', topics: topicsNamed('quick', 'slow') });
  await until(
    async () => researcher.asked.length === 2 && (await first.client.progress(runId)).topics[0].state === 'done',
  );
  expect((await first.stop(signal)).exitCode).toBe(signal === 'SIGTERM' ? 0 : undefined);

  const { client } = await startServe([], { home });
  await until(async () => (await client.summary(runId)).status === 'complete');
  expect(Object.fromEntries(researcher.attempts)).toEqual({ quick: 1, slow: 2 });
});

test('the run commands work through an endpoint, and through a serve in front of it', async () => {
  const researcher = await fakeResearcher(({ topic }) => findingFor('tea', topic === 'a' ? '$10' : '$12'));
  const server = await startServe(researcher.args);
  const proxy = await startServe(['--endpoint', server.origin], { env: { FANMERGE_TOKEN: server.token } });
  expect(proxy.token).not.toBe(server.token);
  const asked = ['research', 'Q', ...topicFlags(['a', 'b']), '--concurrency', '2', '--endpoint', proxy.url];
  const { json: report, exitCode } = await fanmergeJson(asked);
  expect([exitCode, report.conflicts[0].status]).toEqual([0, 'open']);

  const env = { FANMERGE_ENDPOINT: server.origin, FANMERGE_TOKEN: server.token };
  const decided = await fanmergeJson(['decide', report.runId, report.conflicts[0].id, '$12'], { env });
  expect(decided.json.claims[0].value).toBe('$12');
  expect((await fanmergeJson(['verify', report.runId], { env })).json).toMatchObject({ verified: 2, failed: [] });
  const home = scratch({ 'config.yaml': `endpoint: ${server.url}` });
  expect((await fanmergeJson(['runs'], { home })).json).toMatchObject([{ runId: report.runId }]);
  expect((await fanmergeJson(['runs', '--endpoint', 'local'], { home })).json).toEqual([]);

  const refusals = [
    [['research', 'Q', '--docs', '.'], /--docs is for the endpoint's operator/],
    [['watch', 'add', 'Q', '--schedule', '@daily', '--allow-host', 'x'], /--allow-host is for/],
    [['serve', '--deadline', '5'], /--deadline is for/],
    [['research', 'Q', '--deadline', '9999'], /at most 1800/],
    [['show', 'nothing'], /no run nothing/],
    [['runs', '--endpoint', `${server.origin}?token=wrong`], /token/],
    [['runs', '--endpoint', 'http://api.test'], /unencrypted/],
  ] as const;
  for (const [args, cause] of refusals) {
    expect(await fanmerge([...args], { env })).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(cause) });
  }
});

test('with no token, requests are signed with the AWS profile', async () => {
  const requests = [];
  const url = await loopback((request, response, body) => {
    requests.push({ path: request.url, headers: request.headers, body });
    sendJson(response, { topics: [{ name: 'one' }] });
  });
  const home = scratch({
    '.aws/credentials': '[team]\naws_access_key_id=AKIDTEST\naws_secret_access_key=secret\naws_session_token=session\n',
  });
  const env = { AWS_PROFILE: 'team', AWS_REGION: 'eu-west-1' };
  const { json } = await fanmergeJson(['research', 'Q', '--plan-only', '--endpoint', `${url}/stage/`], { home, env });
  expect(json).toEqual({ topics: [{ name: 'one' }] });

  const [{ path, headers, body }] = requests;
  const expected = new AwsV4Signer({
    ...{ method: 'POST', url: url + path, body, datetime: headers['x-amz-date'] },
    ...{ accessKeyId: 'AKIDTEST', secretAccessKey: 'secret', sessionToken: 'session' },
    ...{ service: 'execute-api', region: 'eu-west-1' },
  });
  expect([path, headers.authorization]).toEqual(['/stage/plans', await expected.authHeader()]);
});
