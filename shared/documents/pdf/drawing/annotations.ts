// What stands on top of a page's contents: a form's values, typed-on text, stamps and shapes.
import { PdfArray, PdfDict } from '@libpdf/core';
import type { Box } from '../page.ts';
import type { Canvas } from './canvas.ts';
import type { Contents } from './contents.ts';
import { type Drawing, firstState } from './drawing.ts';
import { matrixOf, transformed } from './geometry.ts';
import { type Objects, textOf } from './objects.ts';
import { BLACK, colourOf } from './paint.ts';

const NOT_SHOWN = 2 | 32;
const DRAWN_AS_STORED = ['FreeText', 'Stamp', 'Circle', 'Polygon', 'PolyLine', 'Line', 'Ink'];
const FieldFlag = { password: 1 << 13, pushButton: 1 << 16 };

function shownAnnotations(objects: Objects, page: PdfDict, subtypes: string[]): { annotation: PdfDict; box: Box }[] {
  return objects.list(page, 'Annots').flatMap((annotation) => {
    if (!(annotation instanceof PdfDict) || !subtypes.includes(objects.text(annotation, 'Subtype') ?? '')) return [];
    const box = objects.box(annotation, 'Rect');
    return box && !((objects.number(annotation, 'F') ?? 0) & NOT_SHOWN) ? [{ annotation, box }] : [];
  });
}

/** Filled boxes and black highlighting, with which people try to redact. */
export function drawShapes(objects: Objects, page: PdfDict, drawing: Drawing): void {
  for (const { annotation, box } of shownAnnotations(objects, page, ['Square', 'Highlight'])) {
    if ((objects.number(annotation, 'CA') ?? 1) < 1) continue;
    const isBox = objects.text(annotation, 'Subtype') === 'Square';
    const components = objects.numbers(annotation, isBox ? 'IC' : 'C');
    const colour = colourOf({ count: components.length, value: (at) => components[at] ?? 0 });
    if (isBox) drawing.fill({ box, colour });
    const corners = !isBox && colour === BLACK ? objects.numbers(annotation, 'QuadPoints') : [];
    for (let at = 0; at < corners.length; at += 8) {
      const along = (axis: number) => corners.slice(at, at + 8).filter((_, index) => index % 2 === axis);
      const [xs, ys] = [along(0), along(1)];
      drawing.fill({
        box: { x0: Math.min(...xs), y0: Math.min(...ys), x1: Math.max(...xs), y1: Math.max(...ys) },
        colour,
      });
    }
  }
}

export function drawStamps(objects: Objects, page: PdfDict, contents: Contents): void {
  for (const { annotation, box } of shownAnnotations(objects, page, DRAWN_AS_STORED)) {
    const look = objects.dict(objects.dict(annotation, 'AP'), 'N');
    const bounds = objects.box(look, 'BBox');
    if (!bounds) continue;
    const from = transformed(bounds, matrixOf(objects.numbers(look, 'Matrix')));
    const x = (box.x1 - box.x0) / (from.x1 - from.x0);
    const y = (box.y1 - box.y0) / (from.y1 - from.y0);
    const opacity = objects.number(annotation, 'CA') ?? 1;
    contents.place(look, undefined, {
      ...firstState(box),
      opacity,
      lineOpacity: opacity,
      matrix: [x, 0, 0, y, box.x0 - from.x0 * x, box.y0 - from.y0 * y],
    });
  }
}

function fieldValue(objects: Objects, widget: PdfDict): string {
  const flags = objects.number(objects.holder(widget, 'Ff'), 'Ff') ?? 0;
  if (flags & (FieldFlag.password | FieldFlag.pushButton)) return '';
  const values = objects.list(objects.holder(widget, 'V'), 'V').flatMap((value) => textOf(value) ?? []);
  if (objects.text(objects.holder(widget, 'FT'), 'FT') === 'Btn')
    return (objects.text(widget, 'AS') ?? values[0] ?? 'Off') === 'Off' ? '☐' : '☒';
  // A list may store a code, and show a name for it.
  const options = objects.list(objects.holder(widget, 'Opt'), 'Opt').filter((option) => option instanceof PdfArray);
  const names = new Map(options.map((option) => objects.items(option).map(textOf) as [string, string]));
  return values
    .map((value) => names.get(value) ?? value)
    .join(', ')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Writes each field's value in its box. The stored value is used, as its stored look is often missing or stale. */
export function drawFields(objects: Objects, page: PdfDict, canvas: Canvas): void {
  for (const { annotation, box } of shownAnnotations(objects, page, ['Widget'])) {
    const value = fieldValue(objects, annotation);
    if (value) canvas.field(value, box);
  }
}
