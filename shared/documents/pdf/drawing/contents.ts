import { type PdfDict, PdfStream } from '@libpdf/core';
import { MAX_TEXT_BYTES, tooLarge } from '../../parsed.ts';
import { isLargePicture } from '../../pictures.ts';
import { seen, utf16 } from './characters.ts';
import { copyOf, Drawing, firstState, isOpaque, type State } from './drawing.ts';
import { Font } from './font.ts';
import { area, compose, IDENTITY, intersection, type Matrix, matrixOf, transformed } from './geometry.ts';
import { isEndless, tintOf } from './inks.ts';
import type { Objects } from './objects.ts';
import { Operand, Operators } from './operators.ts';
import { BLACK, colourOf, MIXED, OPAQUE } from './paint.ts';
import { Path } from './path.ts';
import { Pen } from './pen.ts';
import { pictureKind, pictureShape } from './picture-shape.ts';
import { within } from './shape.ts';

const UNIT_SQUARE = { x0: 0, y0: 0, x1: 1, y1: 1 };
/** Longer replacement text may span lines, where it has no one place. */
const MAX_ACTUAL_TEXT = 8;

/** Each use of a form counts as this many bytes, so that small forms cannot multiply each other for ever. */
const FORM_COST = 256;
/** Where a pattern's tile is looked at, as shares of its sides. Uneven, so that they do not all fall on one stripe. */
const TILE_PROBES = [0.03, 0.19, 0.41, 0.58, 0.77, 0.97];

const patterns = new WeakMap<PdfDict, boolean>();
const fonts = new WeakMap<PdfDict, Font>();
const pictures = new WeakSet<PdfStream>();

const matrixAt = (o: Operators): Matrix => [o.value(0), o.value(1), o.value(2), o.value(3), o.value(4), o.value(5)];

function componentColour(o: Operators, { tint }: State): number {
  if (o.count > 2 || tint === 'grey') return colourOf(o);
  if (tint === 'none') return MIXED;
  return tint === 'black' && o.value(0) === 1 ? BLACK : OPAQUE;
}

function actualText(operands: Operators): string | undefined {
  for (let index = 1; index < operands.count; index++) {
    if (operands.kind(index) !== Operand.string || operands.name(index - 1) !== 'ActualText') continue;
    const bytes = operands.string(index);
    const text = seen(bytes[0] === 0xfe ? utf16(bytes) : bytes.toString('latin1'), undefined);
    return text && text.length <= MAX_ACTUAL_TEXT ? text : undefined;
  }
  return undefined;
}

/** Carries out a page's drawing instructions, as far as they concern text, lines and pictures. */
export class Contents {
  private readonly path: Path;
  private readonly pen: Pen;
  private readonly openForms = new Set<PdfStream>();
  private work = 0;

  constructor(
    private readonly objects: Objects,
    private readonly drawing: Drawing,
  ) {
    this.path = new Path(drawing);
    this.pen = new Pen(drawing);
  }

  run(bytes: Buffer, resources: PdfDict | undefined, initial: State): void {
    this.work += bytes.length + FORM_COST;
    if (this.work > MAX_TEXT_BYTES) throw tooLarge('a page unpacks to more than', MAX_TEXT_BYTES);
    const { path, pen, objects } = this;
    const o = new Operators(bytes);
    const saved: State[] = [];
    const fontsByName = new Map<string, Font | undefined>();
    const resource = (kind: string, index: number) => objects.dict(objects.dict(resources, kind), o.name(index));
    let state = copyOf(initial);
    // How deep in marked content we are, and at what depth a hidden layer began.
    let depth = 0;
    let hiddenFrom = 0;
    let isStencil = false;
    for (let operator = o.next(); operator; operator = o.next()) {
      // biome-ignore format: a table of operators
      switch (operator) {
        case 'Tj': case 'TJ': pen.show(state, o, 0, hiddenFrom > 0); break;
        case 'Td': pen.move(o.value(0), o.value(1)); break;
        case 'other': break;
        case 'Tm': pen.start(matrixAt(o)); break;
        case 'BT': pen.start(IDENTITY); break;
        case 'Tf': {
          const name = o.name(0);
          if (!fontsByName.has(name)) fontsByName.set(name, this.font(resource('Font', 0)));
          state.font = fontsByName.get(name);
          state.size = o.value(1);
          break;
        }
        case 'q': saved.push(state); state = copyOf(state); break;
        case 'Q': state = saved.pop() ?? state; break;
        case 'cm': state.matrix = compose(matrixAt(o), state.matrix); break;
        case 're': path.rectangle(state, o.value(0), o.value(1), o.value(2), o.value(3)); break;
        case 'm': path.move(state, o.value(0), o.value(1)); break;
        case 'l': path.line(state, o.value(0), o.value(1)); break;
        case 'c': case 'v': case 'y': path.curve(state, operator, o); break;
        case 'f': case 'F': case 'f*': path.end(state, hiddenFrom ? 'none' : 'fill', operator === 'f*'); break;
        case 'S': case 's': path.end(state, hiddenFrom ? 'none' : 'stroke'); break;
        case 'B': case 'B*': case 'b': case 'b*': path.end(state, hiddenFrom ? 'none' : 'both', operator.endsWith('*')); break;
        case 'n': path.end(state, 'none'); break;
        case 'W': case 'W*': path.clips = operator === 'W' ? 'nonzero' : 'evenOdd'; break;
        case 'g': case 'rg': case 'k': state.colour = colourOf(o); break;
        case 'w': state.lineWidth = o.value(0); break;
        case 'd': state.dashed = o.kind(1) === Operand.number; break;
        case 'cs':
          state.colour = MIXED;
          state.tint = tintOf(objects, objects.get(objects.dict(resources, 'ColorSpace'), o.name(0)), o.name(0));
          break;
        case 'sc': case 'scn':
          if (o.kind(o.count - 1) !== Operand.name) state.colour = componentColour(o, state);
          else state.colour = this.isOpaquePattern(resource('Pattern', o.count - 1)) ? OPAQUE : MIXED;
          break;
        case 'Tc': state.letterSpace = o.value(0); break;
        case 'Tw': state.wordSpace = o.value(0); break;
        case 'Tz': state.stretch = o.value(0) / 100; break;
        case 'TL': state.leading = o.value(0); break;
        case 'Ts': state.rise = o.value(0); break;
        case 'Tr': state.mode = o.value(0); break;
        case 'TD': state.leading = -o.value(1); pen.move(o.value(0), o.value(1)); break;
        case 'T*': pen.move(0, -state.leading); break;
        case "'": case '"':
          if (operator === '"') [state.wordSpace, state.letterSpace] = [o.value(0), o.value(1)];
          pen.move(0, -state.leading);
          pen.show(state, o, o.count - 1, hiddenFrom > 0);
          break;
        case 'gs': this.setTransparency(state, resource('ExtGState', 0)); break;
        case 'BMC': depth++; break;
        case 'BDC':
          depth++;
          if (o.name(0) === 'OC' && this.isHiddenLayer(resource('Properties', 1))) hiddenFrom ||= depth;
          pen.actualText = actualText(o);
          break;
        case 'EMC':
          if (depth-- === hiddenFrom) hiddenFrom = 0;
          pen.actualText = undefined;
          break;
        case 'sh': if (!hiddenFrom) this.shade(state, resource('Shading', 0)); break;
        case 'BI': isStencil = false; break;
        case 'ID':
          o.skipPicture();
          if (!hiddenFrom) this.picture(isStencil ? { ...state, partial: true } : state, undefined);
          break;
        // In an inline picture's dictionary, "true" reads as an operator that follows its key.
        case 'true': isStencil ||= o.count > 0 && /^(?:IM|ImageMask)$/.test(o.name(o.count - 1)); break;
        case 'Do': if (!hiddenFrom) this.place(resource('XObject', 0), resources, state); break;
      }
    }
  }

  /** Draws a picture, or a form, which is a list of instructions of its own. */
  place(object: PdfDict | undefined, resources: PdfDict | undefined, state: State): void {
    const { objects, openForms } = this;
    if (!(object instanceof PdfStream) || openForms.has(object) || this.isHiddenLayer(objects.dict(object, 'OC')))
      return;
    if (objects.text(object, 'Subtype') === 'Image') {
      this.picture(state, object);
      pictures.add(object);
      return;
    }
    const matrix = compose(matrixOf(objects.numbers(object, 'Matrix')), state.matrix);
    const bounds = objects.box(object, 'BBox');
    const clip = bounds ? intersection(state.clip, transformed(bounds, matrix)) : state.clip;
    openForms.add(object);
    this.run(objects.bytes(object), objects.dict(object, 'Resources') ?? resources, {
      ...state,
      matrix,
      clip,
      partial: !isOpaque(state),
    });
    openForms.delete(object);
  }

  private shade(state: State, shading: PdfDict | undefined): void {
    const { clip: box, clipShape: shape } = state;
    this.drawing.fill({ box, colour: MIXED });
    if (isOpaque(state) && isEndless(this.objects, shading)) this.drawing.fill({ box, shape, colour: OPAQUE });
  }

  /** A gradient, or tiles that leave no gap. Text shows through hatching. */
  private isOpaquePattern(pattern: PdfDict | undefined): boolean {
    const { objects } = this;
    if (!(pattern instanceof PdfStream))
      return isEndless(objects, objects.dict(pattern, 'Shading')) && !pattern?.has('ExtGState');
    const tile = objects.box(pattern, 'BBox');
    if (tile && !patterns.has(pattern)) {
      // It may be painted with itself.
      patterns.set(pattern, false);
      const drawing = new Drawing(tile);
      const contents = new Contents(objects, drawing);
      contents.work = this.work;
      contents.run(objects.bytes(pattern), objects.dict(pattern, 'Resources'), firstState(tile));
      this.work = contents.work;
      const [width = 0, height = 0] = ['XStep', 'YStep'].map((key) => Math.abs(objects.number(pattern, key) ?? 0));
      const isPainted = (x: number, y: number) => drawing.paint.isPainted(tile.x0 + x * width, tile.y0 + y * height);
      patterns.set(
        pattern,
        TILE_PROBES.every((x) => TILE_PROBES.every((y) => isPainted(x, y))),
      );
    }
    return !!patterns.get(pattern);
  }

  /** An inline picture has no object. */
  private picture(state: State, object: PdfStream | undefined): void {
    const { matrix, clip, clipShape } = state;
    const box = intersection(clip, transformed(UNIT_SQUARE, matrix));
    // Some programs draw a rule as a thin picture.
    if (area(box) > 0 && Math.min(box.x1 - box.x0, box.y1 - box.y0) < 1)
      this.drawing.visible.stroke(box.x0, box.y0, box.x1, box.y1);
    const picture = pictureKind(this.objects, object, box, this.drawing);
    const shape = isOpaque(state) ? pictureShape(this.objects, object, matrix) : undefined;
    this.drawing.fill({ box, colour: MIXED, picture });
    if (shape) this.drawing.fill({ box, colour: OPAQUE, picture, shape: within(shape, clipShape) });
    this.drawing.pictureArea += area(box);
    if (object && pictures.has(object)) return;
    this.drawing.newPictureArea += area(box);
    this.drawing.hasLargePicture ||= isLargePicture(box.x1 - box.x0, box.y1 - box.y0);
  }

  private setTransparency(state: State, settings: PdfDict | undefined): void {
    const { objects } = this;
    state.opacity = objects.number(settings, 'ca') ?? state.opacity;
    state.lineOpacity = objects.number(settings, 'CA') ?? state.lineOpacity;
    state.lineWidth = objects.number(settings, 'LW') ?? state.lineWidth;
    if (settings?.has('BM')) state.blends = !/^(?:Normal|Compatible)$/.test(objects.text(settings, 'BM') ?? '');
    if (settings?.has('SMask')) state.masked = objects.text(settings, 'SMask') !== 'None';
  }

  private font(dict: PdfDict | undefined): Font | undefined {
    if (dict && !fonts.has(dict)) fonts.set(dict, new Font(this.objects, dict));
    return dict && fonts.get(dict);
  }

  private isHiddenLayer(layer: PdfDict | undefined): boolean {
    if (!layer) return false;
    const { objects } = this;
    const off = objects.list(objects.dict(objects.dict(objects.pdf.getCatalog(), 'OCProperties'), 'D'), 'OFF');
    const groups = layer.has('OCGs') && !layer.has('P') ? objects.list(layer, 'OCGs') : [layer];
    return groups.length > 0 && groups.every((group) => off.includes(group));
  }
}
