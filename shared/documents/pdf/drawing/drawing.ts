import type { Box } from '../page.ts';
import { Canvas } from './canvas.ts';
import type { Font } from './font.ts';
import { area, holds, IDENTITY, type Matrix } from './geometry.ts';
import type { Tint } from './inks.ts';
import { type Area, BLACK, type Cover, isSolid, OPAQUE, Paint } from './paint.ts';
import type { Shape } from './shape.ts';

/** The small offset keeps usual positions, such as 10.5, clear of where rounding turns. */
const spot = (x: number, y: number) => `${Math.round(x + 0.013)} ${Math.round(y + 0.013)}`;

/** The middle of a letter, and its type size. */
export interface LetterPlace {
  x: number;
  y: number;
  size: number;
}

/** What a page's contents put on it. */
export class Drawing {
  visible: Canvas;
  /** Text in the invisible mode. Over a picture, it is what a scanner recognised. */
  readonly invisible: Canvas;
  readonly paint: Paint;
  /** The opaque areas that were painted over text. */
  readonly covers: Cover[] = [];
  pictureArea = 0;
  /** Without the pictures that an earlier page had too, which are its background. */
  newPictureArea = 0;
  hasLargePicture = false;
  /** Letters that were turned into outlines are many curves. */
  curves = 0;
  /** Glyphs that their fonts do not explain. */
  unknown = 0;
  /** Letters under a picture, by their spots. They are in `invisible`, since the picture may be a scan of them. */
  buried = new Map<string, LetterPlace>();
  private readonly hidden = new Set<string>();

  constructor(
    readonly box: Box,
    covers: Cover[] = [],
  ) {
    this.paint = new Paint(covers);
    this.visible = new Canvas(box);
    this.invisible = new Canvas(box);
  }

  /** Enough of it is pictures to be a scan, which may be stored in strips. */
  get hasRoomForScan(): boolean {
    return this.pictureArea > 0.25 * area(this.box);
  }

  fill(painted: Area): void {
    const { box, colour } = painted;
    this.paint.add(painted);
    if (!isSolid(colour) && colour !== OPAQUE) return;
    // The shading behind one word may clip the last letter of the word before.
    const least = colour === BLACK ? 0.2 : 1.2;
    if (this.visible.hasTextIn(box, least) || this.invisible.hasTextIn(box, least))
      this.covers.push({ ...painted, after: this.paint.shown });
  }

  /** Notes a letter that is drawn on top of the covers so far. */
  writeAt(x: number, y: number): void {
    for (const cover of this.covers) cover.isWrittenOn ||= holds(cover.box, x, y);
  }

  bury(x: number, y: number, place: LetterPlace): void {
    this.buried.set(spot(x, y), place);
  }

  isBuried(x: number, y: number): boolean {
    return this.buried.has(spot(x, y));
  }

  /** Counts a glyph with no known meaning, and gives its mark. Dropped, a sign would change a figure unnoticed. */
  unexplained(): string {
    this.unknown++;
    return '\ufffd';
  }

  hide(x: number, y: number): void {
    this.hidden.add(spot(x, y));
  }

  isHidden(x: number, y: number): boolean {
    return this.hidden.has(spot(x, y));
  }

  withoutText(): Drawing {
    const { pictureArea, newPictureArea, hasLargePicture, curves, buried } = this;
    return Object.assign(new Drawing(this.box), {
      pictureArea,
      newPictureArea,
      hasLargePicture,
      curves,
      buried,
      visible: this.visible.withoutText(),
    });
  }
}

/** The part of the graphics state that decides where text is, and whether it can be seen. */
export interface State {
  matrix: Matrix;
  clip: Box;
  /** The part of `clip` that can be painted, where that is not all of it. */
  clipShape: Shape | undefined;
  colour: number;
  tint: Tint;
  opacity: number;
  lineWidth: number;
  lineOpacity: number;
  dashed: boolean;
  blends: boolean;
  masked: boolean;
  /** Paint may not reach all of its shape: letters are its clip, or the form that it is in is see-through. */
  partial: boolean;
  font: Font | undefined;
  size: number;
  letterSpace: number;
  wordSpace: number;
  stretch: number;
  leading: number;
  rise: number;
  mode: number;
}

/** Naming each field is several times as fast as a spread, and some pages save their state thousands of times. */
export const copyOf = (state: State): State => ({
  matrix: state.matrix,
  clip: state.clip,
  clipShape: state.clipShape,
  colour: state.colour,
  tint: state.tint,
  opacity: state.opacity,
  lineWidth: state.lineWidth,
  lineOpacity: state.lineOpacity,
  dashed: state.dashed,
  blends: state.blends,
  masked: state.masked,
  partial: state.partial,
  font: state.font,
  size: state.size,
  letterSpace: state.letterSpace,
  wordSpace: state.wordSpace,
  stretch: state.stretch,
  leading: state.leading,
  rise: state.rise,
  mode: state.mode,
});

export const isOpaque = (state: State, opacity = state.opacity) =>
  opacity === 1 && !state.blends && !state.masked && !state.partial;

export const firstState = (clip: Box): State => ({
  matrix: IDENTITY,
  clip,
  clipShape: undefined,
  colour: BLACK,
  tint: 'grey',
  opacity: 1,
  lineWidth: 1,
  lineOpacity: 1,
  dashed: false,
  blends: false,
  masked: false,
  partial: false,
  font: undefined,
  size: 0,
  letterSpace: 0,
  wordSpace: 0,
  stretch: 1,
  leading: 0,
  rise: 0,
  mode: 0,
});
