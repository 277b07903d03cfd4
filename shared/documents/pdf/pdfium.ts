// PDFium knows every font and picture format. It is loaded only for the pages that need it.

import { readFile } from 'node:fs/promises';
import { init, type WrappedPdfiumModule } from '@embedpdf/pdfium';
import { assetPath } from './assets.ts';
import { seen } from './drawing/characters.ts';
import type { Drawing, LetterPlace } from './drawing/drawing.ts';
import { isBoldFont, isItalicFont } from './drawing/font.ts';
import { holds } from './drawing/geometry.ts';

const TEXT_OBJECT = 1;
const INVISIBLE_MODE = 3;
const GREY_BITMAP = 1;
const WHITE = 0xffffffff;
const SCRATCH_BYTES = 256;

type Module = WrappedPdfiumModule & { pdfium: { HEAPU8: Uint8Array; HEAPF32: Float32Array; HEAPF64: Float64Array } };
let loading: Promise<Module> | undefined;

async function load(): Promise<Module> {
  const module = await init({ wasmBinary: await readFile(assetPath('pdfium.wasm')) });
  module.PDFiumExt_Init();
  return module as Module;
}

export interface GreyPicture {
  width: number;
  height: number;
  pixels: Uint8Array;
}

export class PdfiumFile {
  private constructor(
    private readonly module: Module,
    private readonly memory: number,
    private readonly file: number,
  ) {}

  static async open(bytes: Uint8Array): Promise<PdfiumFile> {
    loading ??= load();
    const module = await loading;
    const memory = module.pdfium.wasmExports.malloc(SCRATCH_BYTES + bytes.length);
    module.pdfium.HEAPU8.set(bytes, memory + SCRATCH_BYTES);
    return new PdfiumFile(module, memory, module.FPDF_LoadMemDocument(memory + SCRATCH_BYTES, bytes.length, ''));
  }

  close(): void {
    this.module.FPDF_CloseDocument(this.file);
    this.module.pdfium.wasmExports.free(this.memory);
  }

  /** Draws a page's letters again, from PDFium's reading of its fonts. What was hidden the first time stays hidden. */
  redraw(index: number, first: Drawing): Drawing {
    const { module, memory } = this;
    const drawing = first.withoutText();
    this.withPage(index, (page) => {
      const text = module.FPDFText_LoadPage(page);
      let style = { object: 0, size: 0, bold: false, italic: false, dx: 1, dy: 0, canvas: drawing.visible };
      for (let at = 0, count = module.FPDFText_CountChars(text); at < count; at++) {
        const object = module.FPDFText_GetTextObject(text, at);
        if (!object || module.FPDFText_IsGenerated(text, at)) continue;
        if (object !== style.object) {
          const invisible = module.FPDFTextObj_GetTextRenderMode(object) === INVISIBLE_MODE;
          style = { object, ...this.typeOf(text, at), canvas: invisible ? drawing.invisible : drawing.visible };
        }
        module.FPDFText_GetCharOrigin(text, at, memory, memory + 8);
        module.FPDFText_GetLooseCharBox(text, at, memory + 16);
        const [x = 0, y = 0] = module.pdfium.HEAPF64.subarray(memory / 8, memory / 8 + 2);
        const [left = 0, top = 0, right = 0, bottom = 0] = module.pdfium.HEAPF32.subarray(
          memory / 4 + 4,
          memory / 4 + 8,
        );
        if (!holds(first.box, x, y) || first.isHidden(x, y)) continue;
        const width = Math.abs((right - left) * style.dx + (top - bottom) * style.dy);
        const canvas = first.isBuried(x, y) ? drawing.invisible : style.canvas;
        canvas.turn(style.dx, style.dy);
        canvas.letter({
          text: this.character(text, at) ?? drawing.unexplained(),
          x,
          y,
          width,
          size: style.size,
          bold: style.bold,
          italic: style.italic,
        });
      }
      module.FPDFText_ClosePage(text);
    });
    return drawing;
  }

  /** A page's size as it is shown, in points. */
  size(index: number): { width: number; height: number } {
    const { module, memory } = this;
    module.FPDF_GetPageSizeByIndexF(this.file, index, memory);
    const [width = 0, height = 0] = module.pdfium.HEAPF32.subarray(memory / 4, memory / 4 + 2);
    return { width, height };
  }

  render(index: number, { scale, withText }: { scale: number; withText: boolean }): GreyPicture {
    const { module } = this;
    const size = this.size(index);
    // A row of a bitmap is a whole number of 4-byte words.
    const width = 4 * Math.ceil((size.width * scale) / 4);
    const height = Math.ceil(size.height * scale);
    return this.withPage(index, (page) => {
      for (let at = withText ? 0 : module.FPDFPage_CountObjects(page); at-- > 0; ) {
        const object = module.FPDFPage_GetObject(page, at);
        if (module.FPDFPageObj_GetType(object) === TEXT_OBJECT) module.FPDFPageObj_SetIsActive(object, false);
      }
      const bitmap = module.FPDFBitmap_CreateEx(width, height, GREY_BITMAP, 0, 0);
      module.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
      module.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, 0);
      const start = module.FPDFBitmap_GetBuffer(bitmap);
      const pixels = module.pdfium.HEAPU8.slice(start, start + width * height);
      module.FPDFBitmap_Destroy(bitmap);
      return { width, height, pixels };
    });
  }

  /** Where some letters stand in a picture of their page, which may be turned and cropped. */
  placesIn({ width, height }: GreyPicture, index: number, places: LetterPlace[]): LetterPlace[] {
    const { module, memory } = this;
    const scale = width / this.size(index).width;
    return this.withPage(index, (page) =>
      places.map((place) => {
        module.FPDF_PageToDevice(page, 0, 0, width, height, 0, place.x, place.y, memory, memory + 4);
        const [x = 0, y = 0] = new Int32Array(module.pdfium.HEAPU8.buffer, memory, 2);
        return { x, y, size: place.size * scale };
      }),
    );
  }

  private withPage<T>(index: number, use: (page: number) => T): T {
    const page = this.file && this.module.FPDF_LoadPage(this.file, index);
    if (!page) throw new Error('it cannot be drawn');
    try {
      return use(page);
    } finally {
      this.module.FPDF_ClosePage(page);
    }
  }

  private character(text: number, at: number): string | undefined {
    const { module } = this;
    if (module.FPDFText_IsHyphen(text, at)) return '-';
    if (module.FPDFText_HasUnicodeMapError(text, at)) return undefined;
    return seen(String.fromCodePoint(module.FPDFText_GetUnicode(text, at)), undefined);
  }

  private typeOf(text: number, at: number): { size: number; bold: boolean; italic: boolean; dx: number; dy: number } {
    const { module, memory } = this;
    module.FPDFText_GetMatrix(text, at, memory);
    const [a = 1, b = 0, c = 0, d = 1] = module.pdfium.HEAPF32.subarray(memory / 4, memory / 4 + 4);
    const scale = Math.hypot(a, b) || 1;
    const length = module.FPDFText_GetFontInfo(text, at, memory, SCRATCH_BYTES, 0);
    const font = length > 0 && length <= SCRATCH_BYTES ? module.pdfium.UTF8ToString(memory) : '';
    return {
      size: Math.abs((module.FPDFText_GetFontSize(text, at) * (a * d - b * c)) / scale) || 1,
      bold: isBoldFont(font),
      italic: isItalicFont(font),
      dx: a / scale,
      dy: b / scale,
    };
  }
}
