import { expect, test } from 'vitest';
import { fakeModel } from '../support/fake-model.ts';
import { numbered, outcomes, repository } from './repo.ts';

const BOTH = 'first\nfrom left\nfrom right\nlast\n';
const KEEP_BOTH = 'grep -v "^[<=>]\\{7\\}" list > "$OUT/list"; cp "$OUT/list" list';

function conflicted(wrap = (text: string) => text) {
  const repo = repository({ list: wrap('first\nlast\n'), other: 'x\n' });
  repo.branch('left', { list: wrap('first\nfrom left\nlast\n') });
  repo.branch('right', { list: wrap('first\nfrom right\nlast\n') });
  repo.branch('later', { later: '' });
  const changes = [
    { branch: 'left', intent: 'List the left' },
    { branch: 'right', intent: 'List the right' },
  ];
  return { repo, plan: ['--no-rules', '--plan', repo.plan({ changes: [...changes, { branch: 'later' }] })] };
}

test.each(['each', 'batch'])('a resolution that keeps both sides and passes the tests lands (%s)', async (verify) => {
  const { repo, plan } = conflicted();
  const resolver = `${KEEP_BOTH}; echo "$FANMERGE_CONFLICTS|$FANMERGE_INTENT|$FANMERGE_TARGET_INTENT" > "$OUT/told"`;

  const { json, exitCode } = await repo.integrate([
    ...plan,
    '--test',
    'true',
    '--resolver',
    resolver,
    '--verify',
    verify,
  ]);

  expect(exitCode).toBe(0);
  expect(outcomes(json)).toEqual({ left: 'merged', right: 'resolved', later: 'merged' });
  expect(repo.onTarget('list')).toBe(BOTH);
  expect(repo.git('rev-parse', `${json.changes[1].commit}^2`)).toBe(repo.git('rev-parse', 'right'));
  expect(repo.read('../told')).toMatch(/^list\|List the right\|.*List the left/s);
});

test.each([
  ['leaves markers', 'true', 'still has conflict markers'],
  ['answers with prose', 'echo "I have merged both changes for you." > list', 'holds prose'],
  ['exits with an error', `${KEEP_BOTH}; exit 4`, 'status 4'],
  ['breaks the tests', `${KEEP_BOTH}; echo oops >> list`, 'the test command exited'],
])('a resolver that %s is refused, and the other changes go on', async (_, resolver, reason) => {
  const { repo, plan } = conflicted();

  const { json, exitCode } = await repo.integrate([...plan, '--test', '! grep oops list', '--resolver', resolver]);

  expect(exitCode).toBe(3);
  expect(outcomes(json)).toEqual({ left: 'merged', right: 'conflict', later: 'merged' });
  expect(json.changes[1]).toMatchObject({ paths: ['list'], reason: expect.stringContaining(reason) });
  expect(repo.onTarget('list')).toBe('first\nfrom left\nlast\n');
});

test.each([
  ['takes ours', 'git checkout --ours list', "discards the change's side"],
  ['takes theirs and commits', 'git checkout --theirs list && git commit -qam Done', "discards the target's side"],
  ['deletes the file', 'rm list', 'deletes the file'],
  ['touches another file', `${KEEP_BOTH}; echo y > other; touch new`, 'had no conflict: new, other'],
])('what a resolver that %s gives waits for review, and the other changes go on', async (_, resolver, drop) => {
  const { repo, plan } = conflicted();

  const { json, exitCode } = await repo.integrate([...plan, '--test', 'true', '--resolver', resolver]);

  expect(exitCode).toBe(3);
  expect(outcomes(json)).toEqual({ left: 'merged', right: 'needs-review', later: 'merged' });
  expect(json.changes[1]).toMatchObject({ paths: ['list'], drops: [expect.stringContaining(drop)] });
  expect(repo.git('rev-parse', `${json.changes[1].ref}^2`)).toBe(repo.git('rev-parse', 'right'));
  expect(repo.onTarget('list')).toBe('first\nfrom left\nlast\n');
});

test('a conflict without markers is reported with its kind, and no side is picked', async () => {
  const repo = repository({ doomed: 'x\n', moved: numbered(9), image: Buffer.of(0, 1) });
  repo.branch('edit', { doomed: 'y\n' });
  repo.branch('rename', { moved: null, there: numbered(9) });
  repo.branch('binary', { image: Buffer.of(0, 2) });
  const module = (commit: string) =>
    repo.sh(`git update-index --add --cacheinfo 160000,${commit.repeat(40)},sub && git commit -qm Sub`);
  repo.commit({ doomed: null, moved: null, here: numbered(9), image: Buffer.of(0, 3) });
  module('1');
  repo.git('checkout', '-qb', 'module');
  module('2');
  repo.git('checkout', '-q', 'main');
  module('3');
  const head = repo.head();

  const { json } = await repo.integrate([
    'edit',
    'rename',
    'binary',
    'module',
    '--no-test',
    '--resolver',
    'git add -A',
  ]);

  expect(json.changes.map(({ conflicts }: any) => conflicts)).toEqual([
    [{ path: 'doomed', kind: 'modify/delete' }],
    ['here', 'moved', 'there'].map((path) => ({ path, kind: 'rename/rename' })),
    [{ path: 'image', kind: 'binary' }],
    [{ path: 'sub', kind: expect.stringContaining('submodule') }],
  ]);
  expect(repo.head()).toBe(head);
});

test('a model gets the three versions and both intents, then a second try with the test output', async () => {
  const { repo, plan } = conflicted((text) => text.replaceAll('\n', '\r\n'));
  const model = await fakeModel([`\`\`\`\n${BOTH}oops\n\`\`\``, `Here it is:\n\n\`\`\`text\n${BOTH}\`\`\`\nDone.`]);

  const { json } = await repo.integrate([...plan, '--test', '! grep -n oops list', ...model.args], model.env);

  expect(outcomes(json).right).toBe('resolved');
  expect(repo.onTarget('list')).toBe(BOTH.replaceAll('\n', '\r\n'));
  expect(model.requests).toHaveLength(2);
  expect(model.requests[0].user).toMatch(/List the left.*List the right.*first\nlast.*from left.*from right/s);
  expect(model.requests[1].body.messages.at(-1).content).toContain('5:oops');
  expect(model.requests[0].system).toMatch(/Today is \d{4}-\d\d-\d\d/);
});

test('a model sees only the lines around a conflict in a long file, and the rest is kept', async () => {
  const { repo, plan } = conflicted((text) => numbered(3000) + text + numbered(3000));
  const model = await fakeModel(({ user }) =>
    user.split('Ours:\n')[1].split('\n\nTheirs:')[0].replace('left\n', 'left\nfrom right\n'),
  );

  await repo.integrate([...plan, '--no-test', ...model.args], model.env);

  expect(repo.onTarget('list')).toBe(numbered(3000) + BOTH + numbered(3000));
  expect(model.requests[0].user.length).toBeLessThan(4000);
});

test('a model that keeps answering with prose gets two tries, and the change stays a conflict', async () => {
  const { repo, plan } = conflicted();
  const model = await fakeModel(['Sorry, I cannot merge these two versions.']);

  const { json } = await repo.integrate([...plan, '--no-test', ...model.args], model.env);

  expect(outcomes(json)).toEqual({ left: 'merged', right: 'conflict', later: 'merged' });
  expect(model.requests).toHaveLength(2);
});
