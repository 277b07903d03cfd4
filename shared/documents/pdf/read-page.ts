// Each page is read in the cheapest way that gets its words: from its contents, through PDFium's fonts, or by OCR.
import type { PdfDict } from '@libpdf/core';
import type { Fault } from '../content.ts';
import { faultOf, Unreadable } from '../parsed.ts';
import { UNREAD_PICTURE } from '../pictures.ts';
import { drawFields } from './drawing/annotations.ts';
import { blankDrawing, drawPage } from './drawing/draw-page.ts';
import type { Drawing } from './drawing/drawing.ts';
import { area } from './drawing/geometry.ts';
import type { Objects } from './drawing/objects.ts';
import type { Page } from './page.ts';
import type { GreyPicture, PdfiumFile } from './pdfium.ts';
import { showsLetters } from './shows-letters.ts';

/** A scan may have this many real letters on it: a stamp, a header, a filled field. */
const LETTERS_ON_A_SCAN = 400;
/** With fewer letters than this, a picture is a logo or a photograph, unless it is all that the page has. */
const LETTERS_IN_A_SCAN = 20;
const OUTLINED_TEXT_CURVES = 300;
const DOTS_PER_POINT = 300 / 72;
const MAX_PIXELS = 16e6;

export interface Source {
  objects: Objects;
  pdfium: () => Promise<PdfiumFile>;
}

export interface ReadPage {
  page: Page;
  /** Why some or all of it was not read. */
  unread?: Fault | undefined;
}

function mayBeScan({ visible: { letters }, pictureArea, newPictureArea, curves, box }: Drawing): boolean {
  if (letters === 0) return pictureArea > 0.02 * area(box) || curves > OUTLINED_TEXT_CURVES;
  if (letters < LETTERS_IN_A_SCAN) return newPictureArea > 0.1 * area(box) || curves > 10 * OUTLINED_TEXT_CURVES;
  return letters < LETTERS_ON_A_SCAN && newPictureArea > 0.5 * area(box);
}

const isGarbled = ({ unknown, visible }: Drawing) => unknown > 0.2 * visible.letters;
const isBlank = ({ pixels }: GreyPicture) =>
  pixels.reduce((dark, pixel) => (pixel < 160 ? dark + 1 : dark), 0) < pixels.length / 20_000;
const asFile = ({ width, height, pixels }: GreyPicture) =>
  Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), pixels]);

/** Recognises the words in a page's pictures, and adds them to the text that it has. */
async function scanned(pdfium: PdfiumFile, index: number, own: Page, withText: boolean): Promise<ReadPage> {
  const { width, height } = pdfium.size(index);
  const scale = Math.min(DOTS_PER_POINT, Math.sqrt(MAX_PIXELS / (width * height)));
  const picture = pdfium.render(index, { scale, withText });
  if (isBlank(picture)) return { page: own };
  const { recognisePage, NO_WORDS, SOME_WORDS } = await import('../ocr/recognise-page.ts');
  const { page, letters, illegible } = await recognisePage(asFile(picture), { height, scale });
  const unread = illegible ? { reason: SOME_WORDS } : undefined;
  if (letters === 0)
    return { page: own, unread: illegible || own.runs.length === 0 ? { reason: NO_WORDS } : undefined };
  if (letters < LETTERS_IN_A_SCAN && own.runs.length > 0 && !withText) return { page: own, unread };
  // Text inside a form object stays in the picture, and would be read twice.
  const repeats = (run: Page['runs'][number]) =>
    own.runs.some(({ left, right, y, size }) => Math.abs(y - run.y) < size / 2 && left < run.right && right > run.left);
  return {
    page: { ...page, runs: [...page.runs.filter((run) => !repeats(run)), ...own.runs], turned: own.turned },
    unread,
  };
}

async function drawn(
  { objects, pdfium }: Source,
  dict: PdfDict,
  index: number,
): Promise<{ drawing: Drawing; unread?: Fault }> {
  let drawing: Drawing;
  try {
    drawing = drawPage(objects, dict);
  } catch (error) {
    if (error instanceof Unreadable) throw error;
    return {
      drawing: (await pdfium()).redraw(index, blankDrawing(objects, dict)),
      unread: { reason: 'damaged, so some of its text may be missing', kind: 'damaged' },
    };
  }
  if (drawing.unknown === 0) return { drawing };
  const again = (await pdfium()).redraw(index, drawing);
  return {
    drawing: again.unknown < drawing.unknown && again.visible.letters + again.invisible.letters > 0 ? again : drawing,
  };
}

export async function readPage(source: Source, dict: PdfDict, index: number): Promise<ReadPage> {
  try {
    const { drawing, unread } = await drawn(source, dict, index);
    const { visible, invisible } = drawing;
    const garbled = isGarbled(drawing);
    // Many scanners put the words that they recognised over the picture, unseen, and others under it.
    const recognised =
      invisible.letters > visible.letters &&
      drawing.hasRoomForScan &&
      (drawing.buried.size === 0 || showsLetters(await source.pdfium(), index, [...drawing.buried.values()]));
    const needsOcr = garbled || (!recognised && mayBeScan(drawing));
    const canvas = garbled ? visible.withoutText() : recognised ? invisible : visible;
    drawFields(source.objects, dict, canvas);
    const page = canvas.page();
    if (needsOcr) return { unread, ...(await scanned(await source.pdfium(), index, page, garbled)) };
    if (recognised) return { page: { ...page, runs: [...page.runs, ...visible.page().runs], ocr: true }, unread };
    // A picture may be stored in strips, each of them small.
    const hasPicture = drawing.hasLargePicture || drawing.newPictureArea > 0.25 * area(drawing.box);
    return { page, unread: unread ?? (hasPicture ? { reason: UNREAD_PICTURE } : undefined) };
  } catch (error) {
    return { page: { height: 0, runs: [], rules: [], turned: [] }, unread: faultOf(error) };
  }
}
