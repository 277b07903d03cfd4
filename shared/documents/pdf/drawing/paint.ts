// What is painted under and over text, which decides whether it can be seen.
import type { Box } from '../page.ts';
import { holds } from './geometry.ts';
import type { Operators } from './operators.ts';
import type { Shape } from './shape.ts';

export const BLACK = 0;
export const WHITE = 0xffffff;
/** A colour that is not known, and may be see-through. */
export const MIXED = -1;
/** White in a shape that may not fill its box. It may hide what is under it, but white text shows no better on it. */
export const PALE = -2;
/** A picture, an ink or a pattern that hides what is under it. */
export const OPAQUE = -3;

export const isSolid = (colour: number) => colour >= 0;

const level = (share: number) => Math.round(255 * Math.min(1, Math.max(0, share)));
const rgb = (red: number, green: number, blue: number) => (level(red) << 16) | (level(green) << 8) | level(blue);

/** A colour of one, three or four components: grey, RGB or CMYK. */
export function colourOf(components: Pick<Operators, 'count' | 'value'>): number {
  const [first, second, third] = [components.value(0), components.value(1), components.value(2)];
  if (components.count === 1) return rgb(first, first, first);
  if (components.count === 3) return rgb(first, second, third);
  const light = 1 - components.value(3);
  return components.count === 4 ? rgb(light - first, light - second, light - third) : MIXED;
}

export interface Area {
  box: Box;
  colour: number;
  /** The part of the box that is painted, where that is not all of it. */
  shape?: Shape | undefined;
  /** A patch is a small picture on top of a large one. Any other may be a scan, or a part of one. */
  picture?: 'patch' | 'small' | 'large';
}

/** An opaque area over earlier text. `after` is how many strings had been shown by then. */
export interface Cover extends Area {
  after: number;
  /** Later text stands on it, as a correction or a label does. */
  isWrittenOn?: boolean;
}

/** A shape hides a letter only if it covers it all around its middle, this share of the type size away. */
const LETTER_CORE = 0.2;

function covers({ box, shape }: Area, x: number, y: number, size: number): boolean {
  if (!holds(box, x, y)) return false;
  const [across, up] = [0.75 * LETTER_CORE * size, LETTER_CORE * size];
  return (
    !shape ||
    (shape(x, y) && [-1, 1].every((side) => shape(x + side * across, y + up) && shape(x + side * across, y - up)))
  );
}

/** Whether a mark stands for each hidden letter. An odd shape may take single letters out of a word or a figure. */
export const leavesMark = ({ colour, shape, picture, isWrittenOn }: Omit<Cover, 'after'>): boolean =>
  colour === BLACK || (!isWrittenOn && picture !== 'large' && (colour === OPAQUE || !!shape));

export const mayBeScan = ({ picture }: Area) => picture === 'small' || picture === 'large';

const PAPER: Area = { box: { x0: 0, y0: 0, x1: 0, y1: 0 }, colour: WHITE };

export class Paint {
  /** How many strings have been shown so far. */
  shown = 0;
  private readonly areas: Area[] = [];
  private readonly largePictures: Box[] = [];
  private readonly colours = new Set<number>();

  /** `covers` are those that a first drawing of the page found. */
  constructor(private readonly covers: Cover[]) {}

  add(area: Area): void {
    this.areas.push(area);
    if (area.picture === 'large') this.largePictures.push(area.box);
    if (isSolid(area.colour)) this.colours.add(area.colour);
  }

  hasLargePictureAt(x: number, y: number): boolean {
    return this.largePictures.some((box) => holds(box, x, y));
  }

  /** Whether a point has opaque paint on it. */
  isPainted(x: number, y: number): boolean {
    return this.areas.some((area) => (isSolid(area.colour) || area.colour === OPAQUE) && covers(area, x, y, 0));
  }

  /** False for most text, which then needs no look at each letter. */
  mayHide(colour: number): boolean {
    return this.covers.length > 0 || colour === WHITE || this.colours.has(colour);
  }

  /** What hides a letter, by covering it or by being of its colour. A scan does not hide a scanner's `unseen` text. */
  hiding(x: number, y: number, size: number, colour: number, unseen: boolean): Area | undefined {
    const cover = this.covers.findLast(
      (one) => one.after >= this.shown && !(unseen && mayBeScan(one)) && covers(one, x, y, size),
    );
    if (cover || !isSolid(colour)) return cover;
    const ground =
      this.areas.findLast((area) => (area.colour !== PALE || colour !== WHITE) && covers(area, x, y, size)) ?? PAPER;
    return ground.colour === colour ? { box: ground.box, colour } : undefined;
  }
}
