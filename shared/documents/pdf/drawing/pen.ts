import { type Canvas, Letter } from './canvas.ts';
import type { Drawing, State } from './drawing.ts';
import { compose, holds, IDENTITY, type Matrix } from './geometry.ts';
import { Operand, type Operators } from './operators.ts';
import { leavesMark, MIXED, mayBeScan } from './paint.ts';

const Mode = { fill: 0, fillAndStroke: 2, invisible: 3, firstClipping: 4, clipOnly: 7 };
/** Type below this many points cannot be read. */
const SMALLEST_TYPE = 0.8;
/** Stands for a blacked-out letter, so that the words on either side do not read as a whole sentence. */
const BLACKED_OUT = '█';

function viewOf(line: Matrix, matrix: Matrix) {
  const m = compose(line, matrix);
  const across = Math.sqrt(m[0] * m[0] + m[1] * m[1]);
  return {
    line,
    matrix,
    a: m[0],
    b: m[1],
    c: m[2],
    d: m[3],
    e: m[4],
    f: m[5],
    across,
    up: (m[0] * m[3] - m[1] * m[2]) / across,
  };
}

/** Follows the text position, and puts each letter that can be seen on the page. */
export class Pen {
  /** What the file says that the next glyphs stand for, as with a ligature. */
  actualText: string | undefined;
  private readonly letter = new Letter();
  private line: Matrix = IDENTITY;
  // The pen's place, from the origin of `line`: where its line starts, and how far along that it is.
  private lineX = 0;
  private lineY = 0;
  private offset = 0;
  /** From text space to the page, kept while neither of the matrices behind it changes. */
  private view = viewOf(IDENTITY, IDENTITY);

  constructor(private readonly drawing: Drawing) {}

  start(matrix: Matrix): void {
    this.line = matrix;
    this.lineX = 0;
    this.lineY = 0;
    this.offset = 0;
  }

  move(x: number, y: number): void {
    this.lineX += x;
    this.lineY += y;
    this.offset = 0;
  }

  /** Draws the operands from `first` on: strings, and numbers that move the pen back. */
  show(state: State, operands: Operators, first: number, hidden: boolean): void {
    const { font, size, stretch, letterSpace, wordSpace, clip } = state;
    const { letter, drawing } = this;
    if (!font) throw new Error('a font is missing');
    if (this.view.line !== this.line || this.view.matrix !== state.matrix) this.view = viewOf(this.line, state.matrix);
    const { a, b, c, d, e, f, across, up } = this.view;
    const sign = size * stretch < 0 ? -1 : 1;
    const dx = (sign * a) / across;
    const dy = (sign * b) / across;
    const height = Math.abs(size * font.height * up);
    const canvas = hidden || !(height >= SMALLEST_TYPE) ? undefined : this.canvasFor(state);
    const { paint } = drawing;
    const colour = state.mode === Mode.fill && canvas === drawing.visible && !state.blends ? state.colour : MIXED;
    const mayBeHidden = paint.mayHide(colour);
    paint.shown++;
    if (state.mode >= Mode.firstClipping) state.partial = true;
    const unseen = canvas === drawing.invisible;
    const startX = this.lineX * a + (this.lineY + state.rise) * c + e;
    const startY = this.lineX * b + (this.lineY + state.rise) * d + f;
    const { bytes } = operands;
    let { offset } = this;
    letter.size = height;
    letter.italic = font.italic;
    letter.bold = font.bold || state.mode === Mode.fillAndStroke;
    canvas?.turn(dx, dy);
    for (let index = first; index < operands.count; index++) {
      const kind = operands.kind(index);
      if (kind === Operand.number) offset -= (operands.value(index) / 1000) * size * stretch;
      if (kind !== Operand.string) continue;
      // Letters that are spaced out for show are still one word. In a short string, the spacing may stand for a gap.
      const spread =
        letterSpace > 0 && letterSpace < 0.4 * size && operands.end(index) - operands.value(index) > 3
          ? letterSpace
          : 0;
      for (let at = operands.value(index) | 0, end = operands.end(index); at < end; ) {
        let code = bytes[at++] as number;
        if (font.twoBytes) code = (code << 8) | (bytes[at++] as number);
        const glyph = font.glyph(code);
        letter.x = startX + offset * a;
        letter.y = startY + offset * b;
        letter.width = Math.abs((glyph.width * size + spread) * stretch) * across;
        offset += (glyph.width * size + letterSpace + (code === 32 && !font.twoBytes ? wordSpace : 0)) * stretch;
        const text = this.actualText ?? glyph.text;
        this.actualText &&= '';
        const x = letter.x + (dx * letter.width) / 2 - dy * height * 0.3;
        const y = letter.y + (dy * letter.width) / 2 + dx * height * 0.3;
        const isInside = canvas !== undefined && holds(clip, x, y);
        const hiding = isInside && mayBeHidden ? paint.hiding(x, y, height, colour, unseen) : undefined;
        if (isInside && (!hiding || leavesMark(hiding))) {
          letter.text = hiding && text !== ' ' ? BLACKED_OUT : (text ?? drawing.unexplained());
          canvas.letter(letter);
          if (drawing.covers.length > 0 && !unseen) drawing.writeAt(x, y);
        }
        if (hiding && mayBeScan(hiding) && !paint.hiding(x, y, height, MIXED, true)) {
          letter.text = text ?? drawing.unexplained();
          drawing.invisible.turn(dx, dy);
          drawing.invisible.letter(letter);
          if (text !== ' ') drawing.bury(letter.x, letter.y, { x, y, size: height });
        } else if ((!isInside || hiding) && text !== ' ') drawing.hide(letter.x, letter.y);
      }
    }
    this.offset = offset;
  }

  private canvasFor({ mode, opacity }: State): Canvas {
    const unseen = mode === Mode.invisible || mode === Mode.clipOnly || (opacity === 0 && mode === Mode.fill);
    return unseen ? this.drawing.invisible : this.drawing.visible;
  }
}
