import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { signedCaller, tokenCaller } from '../../functions/aws/caller.ts';
import { accessSchema } from '../../shared/contracts/access.ts';
import { isAdmin } from '../../shared/runs/callers.ts';
import { pdf } from '../sources/files.ts';
import { testApi, topicsNamed } from '../support/api.ts';
import { fakeResearcher } from '../support/researcher.ts';
import { scratch } from '../support/scratch.ts';

const iam = (path: string) => `arn:aws:iam::123456789012:${path}`;
const session = (path: string, more = {}) =>
  signedCaller({ iam: { userArn: `arn:aws:sts::123456789012:assumed-role/${path}`, ...more } });

test("a role's sessions are one caller, unless AWS itself names the person", () => {
  const sso = 'AWSReservedSSO_Analysts_0123';
  const person = (identityId: string) => session('Web/CognitoIdentityCredentials', { cognitoIdentity: { identityId } });
  expect(session('Batch/monday').owner).toBe(session('Batch/tuesday').owner);
  const callers = [
    session('Batch/a'),
    session('Other/a'),
    session(`${sso}/ada`),
    session(`${sso}/bo`),
    person('1'),
    person('2'),
  ];
  expect(new Set(callers.map(({ owner }) => owner)).size).toBe(callers.length);

  const admins = [iam('role/jobs/Batch'), iam(`role/aws-reserved/sso.amazonaws.com/${sso}`), iam('user/staff/cy')];
  const access = accessSchema.parse({ admins });
  expect(callers.map((caller) => isAdmin(caller, access))).toEqual([true, false, true, true, false, false]);
  expect(isAdmin(signedCaller({ iam: { userArn: iam('user/staff/cy') } }), access)).toBe(true);
  expect([isAdmin(session('Other/Batch'), access), isAdmin(signedCaller({}), access)]).toEqual([false, false]);
});

test("a token's groups count only where the operator names their claim", () => {
  const access = accessSchema.parse({ admins: ['group:ops'] });
  const admitted = (claims: object, claim?: string) =>
    isAdmin(tokenCaller({ jwt: { claims: { iss: 'i', sub: 's', ...claims } } }, claim), access);
  expect(['[sales ops]', 'ops', '[devops]', '[]'].map((groups) => admitted({ groups }, 'groups'))).toEqual([
    true,
    true,
    false,
    false,
  ]);
  expect([admitted({ groups: '[ops]' }), admitted({ sub: 'group:ops' }, 'groups')]).toEqual([false, false]);
});

test("an admin lists and reads every caller's runs, page by page", async () => {
  const { url } = await fakeResearcher();
  const { clientOf, ended } = testApi({ researcher: url }, { access: accessSchema.parse({ admins: ['root'] }) });
  const started = [];
  for (const caller of ['ada', undefined, 'bo', 'ada']) {
    const { runId } = await clientOf(caller).start({ question: 'rice' });
    await ended(runId);
    started.unshift([runId, caller]);
  }
  const listed = [];
  let cursor: string | undefined;
  do {
    const page = await clientOf('root').list({ limit: 1, cursor });
    listed.push(...page.items.map(({ runId, owner }) => [runId, owner]));
    cursor = page.cursor;
  } while (cursor);
  expect(listed).toEqual(started);
  expect((await clientOf('root').report(started[0][0])).status).toBe('complete');
  expect((await clientOf('bo').list()).items).toHaveLength(1);
  await expect(clientOf('bo').cancel(started[0][0])).rejects.toThrow('There is no run');
});

test("a limited root is researched only for its groups, also when an admin runs another's watch", async () => {
  const open = scratch({ 'canteen.md': 'The lunch allowance is $12.' });
  const limited = scratch({ 'board.md': 'The lunch allowance is $900.' });
  const access = accessSchema.parse({
    admins: ['root'],
    groups: { board: ['ada'] },
    limitedRoots: [{ root: limited, groups: ['board'] }],
  });
  const { clientOf, client, ended } = testApi({ docs: [open, limited], localModels: 'off' }, { access });
  const request = { question: 'lunch allowance' };
  const seesBoard = async ({ runId }) => {
    await ended(runId);
    const report = JSON.stringify(await client.report(runId));
    expect(report).toContain('$12');
    return report.includes('$900');
  };
  const own = await clientOf('ada').start({ ...request, topics: [{ name: 'lunch allowance' }, { name: 'zeppelins' }] });
  expect([await seesBoard(own), await seesBoard(await clientOf('bo').start(request))]).toEqual([true, false]);
  const { watchId } = await clientOf('bo').watches.create({ ...request, schedule: '@daily' });
  expect(await seesBoard(await clientOf('root').watches.run(watchId))).toBe(false);
  expect(await clientOf('bo').check()).toEqual([
    { name: `documents in ${open}`, ok: true, detail: '1 listed, and canteen.md was read' },
  ]);

  access.groups.board = [];
  await expect(clientOf('ada').resume(own.runId)).rejects.toThrow('no longer open to you');
  access.limitedRoots.push({ root: open, groups: ['board'] });
  await expect(clientOf('bo').start(request)).rejects.toThrow('No documents here are open to bo');
});

/** Ada is on the board, and Bo is not. */
function withBoardPapers() {
  const company = scratch({ 'open/canteen.md': 'The lunch allowance is $12.', 'board/.keep': '' });
  const [open, limited] = [join(company, 'open'), join(company, 'board')];
  const minutes = pdf([['The lunch allowance is $900.']]);
  writeFileSync(join(limited, 'minutes.pdf'), minutes);
  const access = accessSchema.parse({
    admins: ['root'],
    groups: { board: ['ada'] },
    limitedRoots: [{ root: limited, groups: ['board'] }],
  });
  const api = testApi({ docs: [open, limited], localModels: 'off' }, { access });
  const [ada, bo, root] = ['ada', 'bo', 'root'].map(api.clientOf);
  return { ...api, ada, bo, root, access, company, open, limited, minutes };
}
const LUNCH = { question: 'lunch allowance', topics: topicsNamed('lunch allowance', 'zeppelins') };

test("a run that an admin researches again sees its owner's documents, not the admin's", async () => {
  const { ada, bo, root, access, ended } = withBoardPapers();
  const { runId } = await bo.start(LUNCH);
  await ended(runId);
  await root.redo(runId, { topic: 'lunch allowance' });
  await ended(runId, 2);
  const report = JSON.stringify(await bo.report(runId));
  expect([report.includes('$12'), report.includes('$900')]).toEqual([true, false]);

  const fired = await ada.watches.run((await ada.watches.create({ ...LUNCH, schedule: '@daily' })).watchId);
  await ended(fired.runId);
  access.groups.board = [];
  await expect(root.resume(fired.runId)).rejects.toThrow('no longer open to its owner');
});

test('writing an answer again needs no open root, and reopens none that has been closed', async () => {
  const { ada, access, ended, open } = withBoardPapers();
  const { runId } = await ada.start(LUNCH);
  await ended(runId);
  access.groups.board = [];
  await ada.rewrite(runId);
  await ended(runId, 2);
  await expect(ada.start({ question: 'And?', follows: runId })).rejects.toThrow('no longer open to you');
  access.limitedRoots.push({ root: open, groups: ['board'] });
  await ada.rewrite(runId);
  expect(await ended(runId, 3)).toMatchObject({ status: 'partial' });
});

test("a cited PDF opens only for the run's caller, and only while its root is open to them", async () => {
  const { ada, bo, root, access, ended, minutes } = withBoardPapers();
  const { runId } = await ada.start(LUNCH);
  await ended(runId);
  const bytesFor = async (client) =>
    Buffer.from(await (await client.original(runId, 'board/minutes.pdf')).arrayBuffer());
  expect(await bytesFor(ada)).toEqual(minutes);
  await expect(bytesFor(bo)).rejects.toThrow('There is no run');

  access.groups.board = [];
  await expect(bytesFor(ada)).rejects.toThrow('no longer open to you');
  // It gives the run the settings of today, which no longer name the root.
  await ada.rewrite(runId);
  await ended(runId, 2);
  await expect(bytesFor(ada)).rejects.toThrow('no longer open to you');
  expect(await bytesFor(root)).toEqual(minutes);
});

test('a folder that is limited later is closed to the runs that had it inside a wider root', async () => {
  const { bo, access, settings, ended, company, open, limited } = withBoardPapers();
  const limitedRoots = access.limitedRoots.splice(0);
  settings.docs = [company];
  const { runId } = await bo.watches.run((await bo.watches.create({ ...LUNCH, schedule: '@daily' })).watchId);
  await ended(runId);

  Object.assign(access, { limitedRoots });
  settings.docs = [open, limited];
  await expect(bo.resume(runId)).rejects.toThrow('no longer open to you');
  await expect(bo.original(runId, 'board/minutes.pdf')).rejects.toThrow('no longer open to you');
});

test('an open root inside a limited one stays open', async () => {
  const { bo, access, settings, ended, company, open } = withBoardPapers();
  Object.assign(access, { limitedRoots: [{ root: company, groups: ['board'] }] });
  settings.docs = [company, open];
  const { runId } = await bo.start(LUNCH);
  await ended(runId);
  await bo.resume(runId);
  expect((await ended(runId, 2)).status).toBe('partial');
});
