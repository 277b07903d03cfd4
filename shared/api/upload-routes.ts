import * as z from 'zod';
import { InputError } from '../contracts/errors.ts';
import { UPLOAD_LIMITS } from '../contracts/limits.ts';
import { fieldSchema } from '../contracts/plan.ts';
import { sweepWith } from '../runs/sweep.ts';
import { hasUploads, saveUpload, uploadFolder } from '../store/uploads.ts';
import type { ApiNeeds } from './needs.ts';
import { type AddRoute, wholeNumber } from './routing.ts';

const MOST_PARTS = Math.ceil(UPLOAD_LIMITS.fileBytes / UPLOAD_LIMITS.partBytes);
const setSchema = z.object({ set: z.string() });

/** What a caller brings: documents, and a table's rows and columns. */
export function addUploadRoutes(add: AddRoute, needs: ApiNeeds): void {
  const { services } = needs;
  add(
    'post',
    '/uploads/{set}',
    {
      name: 'upload',
      summary: "Add a file, or a part of one, to a set of the caller's documents",
      query: z.strictObject({ path: z.string(), part: wholeNumber(1, MOST_PARTS), parts: wholeNumber(1, MOST_PARTS) }),
      takesBytes: true,
      answer: setSchema,
    },
    async ({ caller, part: named, query: { path, part = 1, parts = 1 }, bytes }) => {
      await saveUpload(services, caller?.owner, named('set'), { path, part, parts, bytes: await bytes() });
      return { set: named('set') };
    },
  );

  add(
    'delete',
    '/uploads/{set}',
    { name: 'deleteUploads', summary: 'Delete a set of uploads', answer: setSchema },
    async ({ caller, part }) => {
      const folder = uploadFolder(caller?.owner, part('set'));
      const mayBeCached = await hasUploads(services.blobs, folder);
      await services.blobs.removeFolder(folder);
      if (mayBeCached) await sweepWith(needs);
      return { set: part('set') };
    },
  );

  add(
    'post',
    '/rows',
    {
      name: 'readRows',
      summary: "The names of a table's rows in pasted text",
      body: z.strictObject({ text: z.string(), column: z.string().optional() }),
      answer: z.object({ entities: z.array(z.string()) }),
    },
    async ({ body }) => ({
      entities: (await import('../files/entities-file.ts')).pastedEntities(body.text, body.column),
    }),
  );

  add(
    'post',
    '/columns',
    {
      name: 'readColumns',
      summary: "The fields in a plan file's text",
      body: z.strictObject({ text: z.string() }),
      answer: z.object({ fields: z.array(fieldSchema) }),
    },
    async ({ body }) => {
      const { fields } = (await import('../files/plan-file.ts')).readPlan('The file', body.text);
      if (!fields) throw new InputError('The file has no columns; it needs a list of fields.');
      return { fields };
    },
  );
}
