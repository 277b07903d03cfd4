// Which points a filled or stroked outline paints.

/** Whether a point of the page is painted. */
export type Shape = (x: number, y: number) => boolean;

/** Four numbers for each straight edge, and eight for each curve. */
export interface Outline {
  edges: number[];
  curves: number[];
}

type Edge = [x0: number, y0: number, x1: number, y1: number];
const CURVE_STEPS = 8;

function flattened({ edges, curves }: Outline): Edge[] {
  const all: Edge[] = [];
  for (let at = 0; at < edges.length; at += 4) all.push(edges.slice(at, at + 4) as Edge);
  for (let at = 0; at < curves.length; at += 8) {
    const along = (axis: number, step: number) => {
      const [t, u] = [step / CURVE_STEPS, 1 - step / CURVE_STEPS];
      const weights = [u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t];
      return weights.reduce((sum, weight, point) => sum + weight * (curves[at + 2 * point + axis] as number), 0);
    };
    for (let step = 0; step < CURVE_STEPS; step++)
      all.push([along(0, step), along(1, step), along(0, step + 1), along(1, step + 1)]);
  }
  return all;
}

/** Few shapes are ever near text, so each is flattened when it is first asked. The outline must be closed. */
export function filledShape(outline: Outline, evenOdd: boolean): Shape {
  let edges: Edge[] | undefined;
  return (x, y) => {
    edges ??= flattened(outline);
    let winding = 0;
    for (const [x0, y0, x1, y1] of edges)
      if (y0 <= y !== y1 <= y && x0 + ((y - y0) * (x1 - x0)) / (y1 - y0) > x) winding += y1 > y0 ? 1 : -1;
    return evenOdd ? winding % 2 !== 0 : winding !== 0;
  };
}

/** A line's ends are cut square, and its bends are round. */
export function strokedShape(outline: Outline, width: number): Shape {
  let edges: Edge[] | undefined;
  return (x, y) => {
    edges ??= flattened(outline);
    return edges.some(([x0, y0, x1, y1], at, all) => {
      const [dx, dy, before] = [x1 - x0, y1 - y0, all[at - 1]];
      if (before?.[2] === x0 && before[3] === y0 && Math.hypot(x - x0, y - y0) <= width / 2) return true;
      const along = ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy);
      return along >= 0 && along <= 1 && Math.hypot(x - x0 - along * dx, y - y0 - along * dy) <= width / 2;
    });
  };
}

/** What is in both. No shape stands for everywhere. */
export const within = (a: Shape | undefined, b: Shape | undefined): Shape | undefined =>
  a && b ? (x, y) => a(x, y) && b(x, y) : (a ?? b);
