import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fanmerge } from '../support/cli.ts';
import { scratch } from '../support/scratch.ts';

const FILES = {
  'docs/a.txt': 'Tea costs $3.',
  'cycle.yaml': '- {name: a, dependsOn: b}\n- {name: b, dependsOn: a}',
  'unknown.yaml': '- {name: a, dependsOn: z}',
  'typo.json': '{"topic": ["a"]}',
  'broken.json': '{"topics": [',
  'many.json': JSON.stringify(Array.from({ length: 2001 }, (_, index) => `t${index}`)),
  'config.yaml': 'concurency: 4',
  'blank-cap.yaml': 'max-tokens:\nconcurrency: 2',
  'list.csv': 'Acme\nBolt\n',
};
const ask = (...flags: string[]) => ['research', 'Q', '--docs', 'docs', ...flags];

test.each([
  [['research', 'Q', '--docs', 'nowhere'], 'no file or folder nowhere'],
  [['research', ' ', '--docs', 'docs'], 'question is empty'],
  [['research', 'Q'], '--docs .'],
  [ask('--topic', 'tea', '--topic', 'Tea '), '"Tea" is given twice'],
  [ask('--topic', ''), '--topic is empty'],
  [ask('--concurrency', '0'), '--concurrency must be a whole number from 1'],
  [ask('--topic-timeout', '900'), 'at most 840'],
  [ask('--deadline', 'soon'), '--deadline must be a number'],
  [ask('--join', '3', '--topic', 'a'), 'join of 3'],
  [ask('--rounds', '1'), 'need a model'],
  [ask('--model', 'gpt'), 'PROVIDER:ID'],
  [ask('--researcher', 'http://127.0.0.1:9'), 'without --docs'],
  [['research', 'Q', '--researcher', 'http://me:pw@127.0.0.1:9'], 'password'],
  [['research', 'Q', '--researcher', 'http://127.0.0.1:9/?api_key=abc'], 'must not hold a key'],
  [['research', 'Q', '--researcher', 'http://127.0.0.1:9/?Authorization=abc'], 'must not hold a key'],
  [['research', 'Q', '--researcher', 'http://127.0.0.1:9/?jwt=abc'], 'must not hold a key'],
  [['research', 'Q', '--search', 'searxng'], 'SEARXNG_URL'],
  [ask('--plan', 'cycle.yaml'), 'a → b → a'],
  [ask('--plan', 'unknown.yaml'), '"z", which is not in the plan'],
  [ask('--plan', 'typo.json'), '"topic"'],
  [ask('--plan', 'broken.json'), 'not valid JSON or YAML'],
  [ask('--plan', 'many.json'), 'at most 2000 topics'],
  [ask('--config', 'config.yaml'), '"concurency"'],
  [ask('--config', 'blank-cap.yaml'), 'maxTokens is empty'],
  [ask('--search', 'knowledge-base'), 'knowledge-base:ID'],
  [ask('--search', 'tavily:de'), 'wikipedia:LANGUAGE'],
  [ask('--entities', 'list.csv', '--field', 'price:money'), '--column'],
  [ask('--field', 'price:mony'), 'money'],
  [ask('--each-document'), 'needs fields'],
  [ask('--out', 'report.pptx'), 'report.pptx'],
  [ask('--nope'), 'unknown option'],
  [['show', '../../etc'], 'no run'],
])('%j exits 2 with one line', async (args, cause) => {
  const home = scratch();
  const { exitCode, stderr, stdout } = await fanmerge(args, { cwd: scratch(FILES), home });
  expect([exitCode, stdout, stderr]).toEqual([2, '', expect.stringContaining(cause)]);
  expect(stderr.split('\n')).toHaveLength(1);
  expect(existsSync(join(home, 'blobs/runs'))).toBe(false);
});
