const KEPT = 64;
const ENOUGH = 5;

/** The latest measurements of one kind. */
export class Samples<T> {
  readonly all: T[] = [];

  get areEnough(): boolean {
    return this.all.length >= ENOUGH;
  }

  add(sample: T): void {
    if (this.all.push(sample) > KEPT) this.all.shift();
  }

  quantile(share: number, measure: (sample: T) => number): number {
    return this.all.map(measure).sort((a, b) => a - b)[Math.round((this.all.length - 1) * share)] ?? 0;
  }
}
