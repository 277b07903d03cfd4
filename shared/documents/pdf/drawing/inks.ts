// What a fill paints, where its colour is a tint or a pattern.
import { PdfBool, PdfDict, type PdfObject } from '@libpdf/core';
import { type Objects, textOf } from './objects.ts';

/** What one component stands for: a grey, a tint of black or of another ink, or no paint at all. */
export type Tint = 'grey' | 'black' | 'ink' | 'none';

export function tintOf(objects: Objects, space: PdfObject | undefined, name: string): Tint {
  const [family, detail] = objects.items(space);
  const kind = textOf(family) ?? name;
  if (kind === 'ICCBased') return detail instanceof PdfDict && objects.number(detail, 'N') === 1 ? 'grey' : 'ink';
  if (kind === 'Separation' && textOf(detail) === 'None') return 'none';
  if (kind === 'Separation' && /^(?:Black|All)$/.test(textOf(detail) ?? '')) return 'black';
  return kind.endsWith('Gray') ? 'grey' : 'ink';
}

/** Whether a gradient goes on past both of its ends, and so fills any shape. */
export const isEndless = (objects: Objects, shading: PdfDict | undefined): boolean =>
  objects.list(shading, 'Extend').filter((end) => end instanceof PdfBool && end.value).length === 2;
