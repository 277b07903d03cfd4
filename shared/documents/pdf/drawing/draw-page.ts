import type { PdfDict } from '@libpdf/core';
import { drawShapes, drawStamps } from './annotations.ts';
import { Contents } from './contents.ts';
import { Drawing, firstState } from './drawing.ts';
import { intersection } from './geometry.ts';
import type { Objects } from './objects.ts';
import type { Cover } from './paint.ts';

const LETTER_PAPER = { x0: 0, y0: 0, x1: 612, y1: 792 };
const NEW_LINE = Buffer.from('\n');

export function blankDrawing(objects: Objects, page: PdfDict, covers: Cover[] = []): Drawing {
  const paper = objects.box(objects.holder(page, 'MediaBox'), 'MediaBox') ?? LETTER_PAPER;
  return new Drawing(intersection(paper, objects.box(objects.holder(page, 'CropBox'), 'CropBox') ?? paper), covers);
}

function draw(objects: Objects, page: PdfDict, covers: Cover[]): Drawing {
  const drawing = blankDrawing(objects, page, covers);
  const contents = new Contents(objects, drawing);
  const streams = objects.streams(page, 'Contents');
  if (streams.length === 0 && page.has('Contents') && !objects.get(page, 'Contents'))
    throw new Error('its contents are missing');
  const parts = streams.map((stream) => objects.bytes(stream));
  const bytes = parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts.flatMap((part) => [part, NEW_LINE]));
  contents.run(bytes, objects.dict(objects.holder(page, 'Resources'), 'Resources'), firstState(drawing.box));
  drawShapes(objects, page, drawing);
  drawStamps(objects, page, contents);
  return drawing;
}

/** What covers a letter comes after it, so a page with covered text is drawn a second time. */
export function drawPage(objects: Objects, page: PdfDict): Drawing {
  const first = draw(objects, page, []);
  if (first.covers.length === 0) return first;
  // The strips of a scan count as the one picture that they make.
  for (const cover of first.covers) if (cover.picture === 'small' && first.hasRoomForScan) cover.picture = 'large';
  // By now its pictures count as seen before.
  const { newPictureArea, hasLargePicture } = first;
  return Object.assign(draw(objects, page, first.covers), { newPictureArea, hasLargePicture });
}
