// Tells a scan that lies over its own text from a picture that hides other text.
import type { LetterPlace } from './drawing/drawing.ts';
import type { GreyPicture, PdfiumFile } from './pdfium.ts';

const DOTS_PER_POINT = 1.5;
const MAX_PIXELS = 2e6;
/** Between ink and paper, in levels of 255. */
const LEAST_CONTRAST = 64;
/** A scanner places its letters only roughly. */
const LEAST_INKED = 0.8;

function isInked({ width, height, pixels }: GreyPicture, { x, y, size }: LetterPlace): boolean {
  const reach = Math.min(20, Math.ceil(0.3 * size));
  let [darkest, lightest] = [255, 0];
  for (let row = Math.max(0, y - reach); row <= Math.min(height - 1, y + reach); row++)
    for (let column = Math.max(0, x - reach); column <= Math.min(width - 1, x + reach); column++) {
      const pixel = pixels[row * width + column] as number;
      darkest = Math.min(darkest, pixel);
      lightest = Math.max(lightest, pixel);
    }
  return lightest - darkest >= LEAST_CONTRAST;
}

/** Whether a page's pictures show print where nearly all of these letters stand. */
export function showsLetters(pdfium: PdfiumFile, index: number, letters: LetterPlace[]): boolean {
  const { width, height } = pdfium.size(index);
  const scale = Math.min(DOTS_PER_POINT, Math.sqrt(MAX_PIXELS / (width * height)));
  const picture = pdfium.render(index, { scale, withText: false });
  const inked = pdfium.placesIn(picture, index, letters).filter((place) => isInked(picture, place));
  return inked.length >= LEAST_INKED * letters.length;
}
