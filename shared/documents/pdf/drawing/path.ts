import type { Box } from '../page.ts';
import { type Drawing, isOpaque, type State } from './drawing.ts';
import { area, intersection } from './geometry.ts';
import type { Operators } from './operators.ts';
import { MIXED, OPAQUE, PALE, WHITE } from './paint.ts';
import { filledShape, type Outline, strokedShape, within } from './shape.ts';

/** In points. Anything thinner is a rule. */
const THINNEST_AREA = 3;
const MOST_RECTANGLES = 64;

/** The shape being drawn. */
export class Path {
  clips: 'nonzero' | 'evenOdd' | undefined;
  /** Four numbers for each edge. */
  private readonly edges: number[] = [];
  private used = 0;
  /** Eight numbers for each curve. */
  private curves: number[] = [];
  /** The edges that filling adds, to close each part. */
  private closings: number[] = [];
  private startX = 0;
  private startY = 0;
  private x = 0;
  private y = 0;
  private bounds: Box | undefined;

  constructor(private readonly drawing: Drawing) {}

  move(state: State, x: number, y: number): void {
    this.close();
    this.reach(state, x, y);
    this.startX = this.x;
    this.startY = this.y;
  }

  private close(): void {
    const { x, y, startX, startY } = this;
    if (this.bounds && (x !== startX || y !== startY)) this.closings.push(x, y, startX, startY);
  }

  private reach({ matrix }: State, atX: number, atY: number): void {
    const x = atX * matrix[0] + atY * matrix[2] + matrix[4];
    const y = atX * matrix[1] + atY * matrix[3] + matrix[5];
    this.x = x;
    this.y = y;
    this.bounds ??= { x0: x, y0: y, x1: x, y1: y };
    const { bounds } = this;
    if (x < bounds.x0) bounds.x0 = x;
    if (x > bounds.x1) bounds.x1 = x;
    if (y < bounds.y0) bounds.y0 = y;
    if (y > bounds.y1) bounds.y1 = y;
  }

  line(state: State, x: number, y: number): void {
    const { edges } = this;
    edges[this.used++] = this.x;
    edges[this.used++] = this.y;
    this.reach(state, x, y);
    edges[this.used++] = this.x;
    edges[this.used++] = this.y;
  }

  /** `v` leaves out the first control point, and `y` the second. Each is then at its end of the curve. */
  curve(state: State, operator: 'c' | 'v' | 'y', points: Operators): void {
    const { curves } = this;
    curves.push(this.x, this.y);
    if (operator === 'v') curves.push(this.x, this.y);
    for (let at = 0; at < (operator === 'c' ? 6 : 4); at += 2) {
      this.reach(state, points.value(at), points.value(at + 1));
      curves.push(this.x, this.y);
    }
    if (operator === 'y') curves.push(this.x, this.y);
  }

  rectangle(state: State, x: number, y: number, width: number, height: number): void {
    this.move(state, x, y);
    this.line(state, x + width, y);
    this.line(state, x + width, y + height);
    this.line(state, x, y + height);
    this.line(state, x, y);
  }

  /** The upright rectangles that the shape is made of, if it is nothing else. One inside another may be a hole. */
  private rectangles(): Box[] | undefined {
    const { edges, used } = this;
    if (this.curves.length > 0 || used === 0 || used > 16 * MOST_RECTANGLES) return undefined;
    const boxes: Box[] = [];
    // Filling closes a shape, so a lone rectangle may lack its last edge.
    const step = used === 12 ? 12 : 16;
    if (used % step > 0) return undefined;
    for (let from = 0; from < used; from += step) {
      const edge = (at: number) => edges[from + at] as number;
      const same = (a: number, b: number) => Math.abs(edge(a) - edge(b)) < 0.01;
      for (let at = 0; at < step; at += 4) {
        const joined = at === 0 || (same(at - 2, at) && same(at - 1, at + 1));
        if (!joined || same(at, at + 2) === same(at + 1, at + 3)) return undefined;
      }
      if (!same(step - 2, 0) && !same(step - 1, 1)) return undefined;
      const box = {
        x0: Math.min(edge(0), edge(6)),
        y0: Math.min(edge(1), edge(7)),
        x1: Math.max(edge(0), edge(6)),
        y1: Math.max(edge(1), edge(7)),
      };
      if (boxes.some((other) => 2 * area(intersection(box, other)) > Math.min(area(box), area(other))))
        return undefined;
      boxes.push(box);
    }
    return boxes;
  }

  private outline(closings: number[]): Outline {
    return { edges: this.edges.slice(0, this.used).concat(closings), curves: this.curves };
  }

  private fill(state: State, bounds: Box, evenOdd: boolean): void {
    const { drawing } = this;
    const { colour, clip, clipShape } = state;
    const hides = isOpaque(state) && colour !== MIXED;
    const boxes = hides && !clipShape ? this.rectangles() : undefined;
    if (boxes) {
      for (const box of boxes) drawing.fill({ box: intersection(box, clip), colour });
      return;
    }
    const box = intersection(bounds, clip);
    drawing.fill({ box, colour: colour === WHITE ? PALE : MIXED });
    if (hides)
      drawing.fill({ box, colour, shape: within(filledShape(this.outline(this.closings), evenOdd), clipShape) });
  }

  /** A line as broad as a marker pen's hides text too. */
  private stroke(state: State, { x0, y0, x1, y1 }: Box): void {
    const { matrix: m, lineWidth, lineOpacity, dashed, clip, clipShape } = state;
    const width = lineWidth * Math.min(Math.hypot(m[0], m[1]), Math.hypot(m[2], m[3]));
    if (width <= THINNEST_AREA || dashed || !isOpaque(state, lineOpacity)) return;
    const half = width / 2;
    this.drawing.fill({
      box: intersection({ x0: x0 - half, y0: y0 - half, x1: x1 + half, y1: y1 + half }, clip),
      colour: OPAQUE,
      shape: within(strokedShape(this.outline([]), width), clipShape),
    });
  }

  end(state: State, paint: 'fill' | 'stroke' | 'both' | 'none', evenOdd = false): void {
    const { bounds, edges, drawing } = this;
    const painted = (paint === 'fill' || paint === 'both') && state.opacity > 0;
    const filled = painted && state.colour !== WHITE;
    const stroked = paint === 'stroke' || paint === 'both';
    this.close();
    if (filled) drawing.curves += this.curves.length / 8;
    if (bounds && painted && Math.min(bounds.x1 - bounds.x0, bounds.y1 - bounds.y0) > THINNEST_AREA)
      this.fill(state, bounds, evenOdd);
    if (bounds && stroked) this.stroke(state, bounds);
    if (filled || stroked)
      for (let at = 0; at < this.used; at += 4)
        drawing.visible.stroke(
          edges[at] as number,
          edges[at + 1] as number,
          edges[at + 2] as number,
          edges[at + 3] as number,
        );
    if (bounds && this.clips) {
      state.clip = intersection(state.clip, bounds);
      if (this.rectangles()?.length !== 1)
        state.clipShape = within(state.clipShape, filledShape(this.outline(this.closings), this.clips === 'evenOdd'));
    }
    this.clips = undefined;
    this.bounds = undefined;
    this.used = 0;
    if (this.curves.length > 0) this.curves = [];
    if (this.closings.length > 0) this.closings = [];
  }
}
