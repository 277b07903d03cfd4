// The same jobs through each interface, small and ten times the size. The page has a scenario of its own.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { playResearcher } from '../instant-researcher.ts';
import { openInterfaces, timeEach } from '../interfaces.ts';
import { scratchFolder } from '../measure.ts';
import type { Scenario } from '../scenario.ts';
import { draw } from '../world/random.ts';

const numbered = (name: string, count: number) => Array.from({ length: count }, (_, index) => `${name}${index}`);

async function repositoryWith(branches: string[]): Promise<string> {
  const cwd = scratchFolder();
  const commit = (branch: string, from: string) =>
    `commit refs/heads/${branch}\ncommitter A <a@example.org> 0 +0000\ndata 0\n${from}M 644 inline ${branch}\ndata 1\nx\n`;
  const input = [commit('main', ''), ...branches.map((branch) => commit(branch, 'from refs/heads/main\n'))].join('');
  await execa('sh', ['-c', 'git init -qb main && git fast-import --quiet && git reset -q --hard'], { cwd, input });
  return cwd;
}

const scenario: Scenario = async ({ seed }) => {
  const researcher = await playResearcher();
  const cwd = await repositoryWith(numbered('agent', 80));
  const source = ['--researcher', researcher.url];
  const { library, env, apiRun, mcp, cli, close } = await openInterfaces(source, cwd);

  const figures: Record<string, unknown> = {};
  for (const scale of [1, 10]) {
    const names = numbered('vendor', 16 * scale);
    const request = { question: 'Prices', topics: names.map((name) => ({ name })) };
    figures[`research, ${names.length} topics`] = await timeEach({
      cli: () => cli('research', 'Prices', ...source, ...names.map((name) => `--topic=${name}`)),
      library: () => library.research(request, { researcher: researcher.url, env }),
      api: () => apiRun(request),
      mcp: () => mcp('research_start', request),
    });

    const findings = numbered('agent', 10 * scale).map((topic) => ({
      topic,
      facts: numbered('Route ', 100).map(
        (route) => `The fare on ${route} is $${10 + Math.floor(draw(seed, topic, route) * 3)}.`,
      ),
      sources: [`https://${topic}.example/`],
    }));
    const file = join(scratchFolder(), 'findings.json');
    writeFileSync(file, JSON.stringify(findings));
    figures[`reconcile, ${findings.length * 100} facts`] = await timeEach({
      cli: () => cli('reconcile', file),
      library: () => library.reconcile(findings),
      mcp: () => mcp('reconcile_findings', { findings }),
    });

    const changes = numbered('agent', 8 * scale);
    figures[`dry run, ${changes.length} branches`] = await timeEach({
      cli: () => cli('integrate', ...changes, '--dry-run'),
      library: () => library.integrate({ cwd, changes, dryRun: true }),
      mcp: () => mcp('integrate_dry_run', { changes }),
    });
  }
  researcher.close();
  await close();
  return figures;
};
export default scenario;
