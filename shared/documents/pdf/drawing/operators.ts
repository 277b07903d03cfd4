// Reads the postfix language of page contents and character maps. It makes no object for a token, as a page has thousands.

// biome-ignore format: one line for each family
const OPERATORS = [
  'other',
  'q', 'Q', 'cm', 'gs', 'Do', 'BI', 'true', 'ID', 'sh', 'BMC', 'BDC', 'EMC',
  'BT', 'Tf', 'Tc', 'Tw', 'Tz', 'TL', 'Ts', 'Tr', 'Td', 'TD', 'Tm', 'T*', 'Tj', 'TJ', "'", '"',
  'm', 'l', 'c', 'v', 'y', 're', 'W', 'W*', 'n', 'S', 's', 'f', 'F', 'f*', 'B', 'B*', 'b', 'b*',
  'g', 'rg', 'k', 'cs', 'sc', 'scn', 'w', 'd',
  'endbfchar', 'endbfrange',
] as const;
type Operator = (typeof OPERATORS)[number];

/** An operator of one or two bytes is found by its number, which is far quicker than by its text. */
const SHORT = new Uint8Array(1 << 16);
for (const [index, name] of OPERATORS.entries())
  if (name.length < 3) SHORT[Buffer.from(name).reduce((code, byte) => (code << 8) | byte)] = index;
const LONG = OPERATORS.filter((name) => name.length > 2);

export const Operand = { number: 0, string: 1, name: 2, arrayStart: 3, arrayEnd: 4 } as const;

const BLANK = 0;
const DELIMITER = 1;
const REGULAR = 2;
const NUMERIC = 3;
const CLASSES = new Uint8Array(256).fill(REGULAR);
for (const byte of Buffer.from('\0\t\n\f\r ')) CLASSES[byte] = BLANK;
for (const byte of Buffer.from('()<>[]{}/%')) CLASSES[byte] = DELIMITER;
for (const byte of Buffer.from('0123456789+-.')) CLASSES[byte] = NUMERIC;
const HEX = Int8Array.from({ length: 256 }, (_, byte) =>
  '0123456789abcdef'.indexOf(String.fromCharCode(byte).toLowerCase()),
);
const ESCAPES: Record<number, number> = { 110: 10, 114: 13, 116: 9, 98: 8, 102: 12 };

const ROOM = 256;

export class Operators {
  /** How many operands the last operator has. */
  count = 0;
  private kinds = new Uint8Array(ROOM);
  /** A number's value, or where a string or name starts in `bytes`. */
  private values = new Float64Array(ROOM);
  private ends = new Int32Array(ROOM);
  private at = 0;

  /** Strings are decoded in place, so `bytes` must be the caller's own copy. */
  constructor(readonly bytes: Buffer) {}

  kind(index: number): number | undefined {
    return index < this.count ? this.kinds[index] : undefined;
  }

  value(index: number): number {
    return index < this.count ? (this.values[index] as number) : 0;
  }

  end(index: number): number {
    return index < this.count ? (this.ends[index] as number) : 0;
  }

  string(index: number): Buffer {
    return this.bytes.subarray(this.value(index), this.end(index));
  }

  name(index: number): string {
    let name = '';
    for (let at = this.value(index); at < this.end(index); at++) name += String.fromCharCode(this.bytes[at] as number);
    if (!name.includes('#')) return name;
    return name.replace(/#([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  }

  next(): Operator | undefined {
    const { bytes } = this;
    const { length } = bytes;
    let { at } = this;
    this.count = 0;
    while (at < length) {
      let byte = bytes[at] as number;
      const kind = CLASSES[byte];
      if (kind === BLANK) at++;
      else if (kind === NUMERIC) {
        const sign = byte === 45 ? -1 : 1;
        let value = 0;
        let divisor = 1;
        while (byte === 45 || byte === 43) byte = ++at < length ? (bytes[at] as number) : 0;
        for (; byte >= 48 && byte <= 57; byte = ++at < length ? (bytes[at] as number) : 0)
          value = value * 10 + byte - 48;
        if (byte === 46)
          for (at++; at < length && (bytes[at] as number) >= 48 && (bytes[at] as number) <= 57; divisor *= 10)
            value = value * 10 + (bytes[at++] as number) - 48;
        this.push(Operand.number, (sign * value) / divisor, 0);
      } else if (kind === REGULAR) {
        this.at = this.wordEnd(at);
        return this.operator(at, this.at);
      } else {
        this.at = at;
        this.readDelimited(byte);
        at = this.at;
      }
    }
    this.at = at;
    return undefined;
  }

  /** An inline picture has no length. It ends at an "EI" that stands alone and has text after it. */
  skipPicture(): void {
    const { bytes } = this;
    for (let at = bytes.indexOf('EI', this.at); at >= 0; at = bytes.indexOf('EI', at + 2)) {
      if (!/^(\s[\s -~]*)?$/.test(bytes.toString('latin1', at + 2, at + 10))) continue;
      this.at = at + 2;
      return;
    }
    this.at = bytes.length;
  }

  private push(kind: number, value: number, end: number): void {
    const index = this.count++;
    if (index === this.kinds.length) this.grow();
    this.kinds[index] = kind;
    this.values[index] = value;
    this.ends[index] = end;
  }

  private grow(): void {
    const { kinds, values, ends, count } = this;
    this.kinds = new Uint8Array(2 * count);
    this.kinds.set(kinds);
    this.values = new Float64Array(2 * count);
    this.values.set(values);
    this.ends = new Int32Array(2 * count);
    this.ends.set(ends);
  }

  private wordEnd(start: number): number {
    const { bytes } = this;
    let at = start;
    while (at < bytes.length && (CLASSES[bytes[at] as number] as number) >= REGULAR) at++;
    return at;
  }

  private operator(start: number, end: number): Operator {
    const { bytes } = this;
    const first = bytes[start] as number;
    if (end - start < 3)
      return OPERATORS[
        SHORT[end - start === 1 ? first : (first << 8) | (bytes[start + 1] as number)] as number
      ] as Operator;
    for (const name of LONG) {
      let same = name.length === end - start;
      for (let at = 0; same && at < name.length; at++) same = name.charCodeAt(at) === bytes[start + at];
      if (same) return name;
    }
    return 'other';
  }

  private readDelimited(byte: number): void {
    const { bytes } = this;
    const start = ++this.at;
    if (byte === 40) this.readLiteral();
    else if (byte === 60 && bytes[start] === 60) this.at++;
    else if (byte === 60) this.readHex();
    else if (byte === 91) this.push(Operand.arrayStart, 0, 0);
    else if (byte === 93) this.push(Operand.arrayEnd, 0, 0);
    else if (byte === 47) {
      this.at = this.wordEnd(start);
      this.push(Operand.name, start, this.at);
    } else if (byte === 37) while (this.at < bytes.length && bytes[this.at] !== 10 && bytes[this.at] !== 13) this.at++;
  }

  private readHex(): void {
    const { bytes, at: start } = this;
    let at = start;
    let to = start;
    let high = -1;
    while (at < bytes.length) {
      const byte = bytes[at++] as number;
      const digit = HEX[byte] as number;
      if (digit < 0) {
        if (byte === 62) break;
      } else if (high < 0) high = digit << 4;
      else {
        bytes[to++] = high | digit;
        high = -1;
      }
    }
    if (high >= 0) bytes[to++] = high;
    this.at = at;
    this.push(Operand.string, start, to);
  }

  private readLiteral(): void {
    const { bytes, at: start } = this;
    let at = start;
    let to = start;
    for (let depth = 1; at < bytes.length; ) {
      let byte = bytes[at++] as number;
      if (byte === 40) depth++;
      else if (byte === 41 && --depth === 0) break;
      else if (byte === 92) {
        byte = bytes[at++] ?? 0;
        if (byte === 13 && bytes[at] === 10) at++;
        if (byte === 13 || byte === 10) continue;
        if (byte >> 3 === 6) {
          byte &= 7;
          for (let more = 2; more > 0 && (bytes[at] ?? 0) >> 3 === 6; more--)
            byte = byte * 8 + ((bytes[at++] as number) & 7);
        } else byte = ESCAPES[byte] ?? byte;
      }
      bytes[to++] = byte;
    }
    this.at = at;
    this.push(Operand.string, start, to);
  }
}
