// `folder FOLDER QUESTION FIELD`: each thing that can be done with a folder of your own, through each interface.
import { join, resolve } from 'node:path';
import { openInterfaces, timeEach } from '../interfaces.ts';
import { scratchFolder } from '../measure.ts';
import type { Scenario } from '../scenario.ts';

const ENDED = ['complete', 'partial'];

const scenario: Scenario = async ({ args: [folder, question, field] = [] }) => {
  if (!folder || !question || !field) throw new Error('usage: npm run bench -- folder FOLDER QUESTION FIELD');
  const [docs, out] = [[resolve(folder)], scratchFolder()];
  const source = ['--docs', ...docs];
  const { library, env, api, apiRun, follow, mcp, cli, close } = await openInterfaces(source, out);
  const research = (request: Parameters<typeof apiRun>[0], ...flags: string[]) => ({
    cli: () => cli('research', question, ...source, ...flags),
    library: () => library.research(request, { docs, env }),
    api: () => apiRun(request),
    mcp: () => mcp('research_start', request),
  });
  const tableRequest = { question, eachDocument: true, fields: [{ name: field }] };
  const [answer, table] = [research({ question }), research(tableRequest, '--each-document', '--field', field)];

  const figures: Record<string, unknown> = {
    'first answer': await timeEach({ cli: answer.cli }, ENDED, 1),
    'first table': await timeEach({ cli: table.cli }, ENDED, 1),
    answer: await timeEach(answer, ENDED),
    table: await timeEach(table, ENDED),
  };
  const report = await table.api();
  const {
    runId,
    topics: [row = ''],
  } = report;
  for (const format of ['xlsx', 'docx'] as const) {
    figures[format] = await timeEach(
      {
        cli: () => cli('show', runId, '--out', join(out, `report.${format}`)),
        api: () => api.exportReport(runId, format),
      },
      ENDED,
    );
  }
  const settled = async (changing: Promise<unknown>) => changing.then(() => follow(runId));
  figures.correct = await timeEach(
    {
      cli: () => cli('correct', runId, row, field, '1'),
      api: () => settled(api.correct(runId, { entity: row, field, value: '2' })),
    },
    ENDED,
  );
  figures.redo = await timeEach(
    { cli: () => cli('redo', runId, row), api: () => settled(api.redo(runId, { topic: row })) },
    ENDED,
  );
  figures.verify = await timeEach({ cli: () => cli('verify', runId) });
  const { watchId } = await cli('watch', 'add', question, ...source, '--schedule', 'rate(7 days)');
  await cli('watch', 'run', watchId);
  figures['unchanged watch'] = await timeEach({ cli: () => cli('watch', 'run', watchId) }, ENDED);
  figures.delete = await timeEach({ cli: () => cli('delete', runId) }, ENDED, 1);
  await close();
  return figures;
};
export default scenario;
