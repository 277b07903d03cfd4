// Where a picture hides what is under it.
import { PdfBool, type PdfDict, PdfStream } from '@libpdf/core';
import { isLargePicture } from '../../pictures.ts';
import type { Box } from '../page.ts';
import type { Drawing } from './drawing.ts';
import { area, type Matrix } from './geometry.ts';
import { type Objects, textOf } from './objects.ts';
import type { Area } from './paint.ts';
import type { Shape } from './shape.ts';

/** Of 255. Under this, the letters show through. */
const LEAST_ALPHA = 245;
/** The largest share of a page that a picture on a scan takes up, if it is no part of the scan. */
const LARGEST_PATCH = 0.1;
const MAX_MASK_PIXELS = 16e6;

const isStencil = (objects: Objects, picture: PdfDict) => {
  const flag = objects.get(picture, 'ImageMask');
  return flag instanceof PdfBool && flag.value;
};

/** Whether a mask lets its picture be painted at a point of the unit square. One that cannot be read never does. */
function readMask(objects: Objects, mask: PdfStream): Shape {
  const [width, height] = [objects.number(mask, 'Width') ?? 0, objects.number(mask, 'Height') ?? 0];
  const stencil = isStencil(objects, mask);
  const bits = stencil ? 1 : objects.number(mask, 'BitsPerComponent');
  const isPlain = objects.list(mask, 'Filter').every((filter) => /^(?:Flate|ASCII|LZW|Run)/.test(textOf(filter) ?? ''));
  if (!isPlain || (bits !== 1 && bits !== 8) || width * height > MAX_MASK_PIXELS) return () => false;
  const bytes = objects.bytes(mask);
  // A stencil paints where it is 0.
  const isInverted = stencil !== (objects.numbers(mask, 'Decode')[0] === 1);
  return (across, up) => {
    const [column, row] = [Math.floor(across * width), Math.floor((1 - up) * height)];
    const byte = bytes[row * Math.ceil((width * bits) / 8) + ((column * bits) >> 3)];
    if (byte === undefined) return false;
    const level = bits === 8 ? byte : ((byte >> (7 - (column & 7))) & 1) * 255;
    return (isInverted ? 255 - level : level) >= LEAST_ALPHA;
  };
}

const masks = new WeakMap<PdfStream, Shape>();

/** The points that a picture covers, or nothing if it may be see-through anywhere. An inline one has no dictionary. */
export function pictureShape(objects: Objects, picture: PdfStream | undefined, m: Matrix): Shape | undefined {
  const own = picture && isStencil(objects, picture) ? picture : undefined;
  const mask = objects.get(picture, 'SMask') ?? objects.get(picture, 'Mask') ?? own;
  if ((mask && !(mask instanceof PdfStream)) || objects.number(picture, 'SMaskInData')) return undefined;
  const scale = m[0] * m[3] - m[1] * m[2];
  return (x, y) => {
    const across = ((x - m[4]) * m[3] - (y - m[5]) * m[2]) / scale;
    const up = ((y - m[5]) * m[0] - (x - m[4]) * m[1]) / scale;
    if (!(across > 0 && across < 1 && up > 0 && up < 1)) return false;
    if (mask && !masks.has(mask)) masks.set(mask, readMask(objects, mask));
    return !mask || !!masks.get(mask)?.(across, up);
  };
}

export function pictureKind(
  objects: Objects,
  picture: PdfStream | undefined,
  box: Box,
  { box: page, paint }: Drawing,
): NonNullable<Area['picture']> {
  const { x0, y0, x1, y1 } = box;
  // Some scanners store the print as stencils, over a picture of the paper.
  const mayBePrint = picture && (picture.has('Mask') || isStencil(objects, picture));
  const isSmall = area(box) < LARGEST_PATCH * area(page);
  if (!mayBePrint && isSmall && paint.hasLargePictureAt((x0 + x1) / 2, (y0 + y1) / 2)) return 'patch';
  return isLargePicture(x1 - x0, y1 - y0) ? 'large' : 'small';
}
