import { describe, expect, test } from 'vitest';
import { readPdf } from '../../shared/documents/pdf/read-pdf.ts';
import {
  type PageSource,
  packed,
  pdfFile,
  pictureObject,
  pictureOf,
  read,
  shownAll,
  stream,
  text,
} from './pdf-files.ts';

// The figure stands from x = 96 to 119, and the box is over it alone.
const LINE = text(50, 100, 'The fee is $400 a day.');
const BOX = '96 697 24 12 re f ';
const resources = '/ExtGState<</Half<</ca 0.5>>/Marker<</BM/Multiply>>>>';
const page = (contents: string, annotation = ''): PageSource => ({
  contents,
  resources,
  entries: `/Annots[${annotation}]`,
});

describe('text that paint hides', () => {
  test.each([
    ['a black box over it', page(LINE + BOX)],
    ['a black box under black letters', page(BOX + LINE)],
    ['a box drawn as lines, in CMYK', page(`${LINE} 0 0 0 1 k 96 697 m 120 697 l 120 709 l 96 709 l h f`)],
    ['one of several boxes', page(`${LINE} 96 600 24 12 re ${BOX}`)],
    ['a filled annotation', page(LINE, '<</Subtype/Square/Rect[96 697 120 709]/IC[0 0 0]>>')],
    [
      'a black highlight',
      page(LINE, '<</Subtype/Highlight/Rect[0 0 600 800]/C[0 0 0]/QuadPoints[96 709 120 709 96 697 120 697]>>'),
    ],
  ])('is blacked out by %s', async (_, source) => expect(await read(source)).toEqual(['The fee is ████ a day.']));

  test('gives way to the correction that is typed over it', async () => {
    expect(await read(`${LINE} 1 g ${BOX} 0 g ${text(97, 100, '$550')}`)).toEqual(['The fee is $550 a day.']);
  });

  test.each([
    ['a see-through box', page(`${LINE} /Half gs ${BOX}`)],
    ['a marker', page(`${LINE} /Marker gs 1 1 0 rg ${BOX}`)],
    ['a frame', page(`${LINE} 40 690 200 30 re 42 692 196 26 re f*`)],
    ['a box clipped to a frame', page(`${LINE} 40 690 200 30 re 42 692 196 26 re W* n 40 690 200 30 re f`)],
    ['shading under it', page(`0.9 g ${BOX} 0 g ${LINE}`)],
    ['a white cell on a black ground', page(`40 690 200 30 re f 1 g 42 692 196 26 re f 0 g ${LINE}`)],
    ['shading that clips one letter', page(`${LINE} 1 g 114 697 7 12 re f`)],
    ['an outlined annotation', page(LINE, '<</Subtype/Square/Rect[96 697 120 709]/C[0 0 0]>>')],
  ])('is not hidden by %s', async (_, source) => expect(await read(source)).toEqual(['The fee is $400 a day.']));
});

describe('text under a picture, an odd shape or a pattern', () => {
  const grey = (levels: number[], more = '') =>
    packed(
      Uint8Array.from(levels),
      `/Subtype/Image/Width ${levels.length}/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8${more}`,
    );
  const tile = (cell: string) =>
    stream(cell, '/PatternType 1/PaintType 1/TilingType 1/BBox[0 0 8 8]/XStep 8/YStep 8/Resources<<>>');
  const RAMP = '<</FunctionType 2/Domain[0 1]/N 1>>';
  const GRADIENT = `<</ShadingType 2/ColorSpace/DeviceGray/Coords[0 0 600 0]/Extend[true true]/Function${RAMP}>>`;
  const objects = [
    grey([0]),
    grey([255]),
    grey([128]),
    grey([0, 255]),
    grey([0], '/SMask 4 0 R'),
    grey([0], '/SMask 5 0 R'),
    grey([0], '/SMask 6 0 R'),
    grey([0], '/Mask[0 0]'),
    tile('0 0 8 8 re f 1 g 0 0 4 4 re f'),
    tile('0 0 m 8 8 l S'),
    stream('12 w 96 703 m 120 703 l S', '/Subtype/Form/BBox[90 690 130 720]'),
  ];
  const resources = `/ExtGState<</Half<</ca 0.5/CA 0.5>>>>/Shading<</Fade${GRADIENT}>>
    /XObject<</Solid 3 0 R/Backed 7 0 R/Faint 8 0 R/RightHalf 9 0 R/Keyed 10 0 R>>
    /Pattern<</Checks 11 0 R/Hatch 12 0 R/Fade<</PatternType 2/Shading${GRADIENT}>>>>
    /ColorSpace<</Spot[/Separation/Teal/DeviceGray${RAMP}]/Nothing[/Separation/None/DeviceGray${RAMP}]>>`;
  const seen = async (contents: string, annotation = '') =>
    shownAll(await readPdf(pdfFile([{ contents, resources, entries: `/Annots[${annotation}]` }], { objects })));
  const picture = (name: string) => `q 24 0 0 12 96 697 cm /${name} Do Q `;
  const ROUNDED = '98 697 m 118 697 l 121 697 121 709 118 709 c 98 709 l 95 709 95 697 98 697 c ';

  test.each([
    ['a picture', picture('Solid')],
    ['a picture whose mask is opaque', picture('Backed')],
    ['the opaque half of a picture', 'q 48 0 0 12 72 697 cm /RightHalf Do Q'],
    ['an inline picture', 'q 24 0 0 12 96 697 cm BI /W 1/H 1/BPC 8/CS/G ID a EI Q'],
    ['a rounded box', `${ROUNDED} f`],
    ['a rounded box in colour', `1 0 0 rg ${ROUNDED} f`],
    ['a slanted box', '95 697 m 120 696 l 121 709 l 96 710 l f'],
    ['a box with a rounded clip', `${ROUNDED} W n 0 0 600 800 re f`],
    ['a spot colour', `/Spot cs 1 scn ${BOX}`],
    ['a grey that is set by its colour space', `/DeviceGray cs 0 sc ${BOX}`],
    ['a pattern with no gaps', `/Pattern cs /Checks scn ${BOX}`],
    ['a gradient', `/Pattern cs /Fade scn ${BOX}`],
    ['a gradient in a clip', `${ROUNDED} W n /Fade sh`],
    ['a broad line', '12 w 96 703 m 120 703 l S'],
  ])('is blacked out by %s', async (_, cover) => expect(await seen(LINE + cover)).toEqual(['The fee is ████ a day.']));

  test('is blacked out by a marker pen, and by a rounded black box under it', async () => {
    expect(await seen(LINE, '<</Subtype/Ink/Rect[90 690 130 720]/AP<</N 13 0 R>>>>')).toEqual([
      'The fee is ████ a day.',
    ]);
    expect(await seen(`${ROUNDED} f ${LINE}`)).toEqual(['The fee is ████ a day.']);
  });

  test('gives way to the correction that is typed over it', async () => {
    expect(await seen(LINE + picture('Solid') + text(97, 100, '$550'))).toEqual(['The fee is $550 a day.']);
  });

  test.each([
    ['a picture that is half see-through', picture('Faint')],
    ['the clear half of a picture', 'q 400 0 0 12 40 697 cm /RightHalf Do Q'],
    ['a picture with a clear colour', picture('Keyed')],
    ['a picture that is drawn see-through', `/Half gs ${picture('Solid')}`],
    ['an inline stencil', 'q 24 0 0 12 96 697 cm BI /IM true/W 1/H 1 ID \xff EI Q'],
    ['a picture that fills other letters', `7 Tr ${text(50, 300, ' ')} q 600 0 0 200 0 600 cm /Solid Do Q`],
    ['hatching', `/Pattern cs /Hatch scn ${BOX}`],
    ['an ink that paints nothing', `/Nothing cs 1 scn ${BOX}`],
    ['a ring around it', `40 680 m 300 680 300 730 40 730 c h 44 684 m 290 684 290 726 44 726 c f*`],
    ['a thin slanted stripe', '40 690 m 200 715 l 200 717 l 40 692 l f'],
    ['a broad frame', '6 w 40 690 200 30 re S'],
    ['a see-through broad line', '/Half gs 12 w 96 703 m 120 703 l S'],
  ])('is not hidden by %s', async (_, cover) => expect(await seen(LINE + cover)).toEqual(['The fee is $400 a day.']));

  test('is not hidden by a picture under it', async () => {
    expect(await seen(picture('Solid') + LINE)).toEqual(['The fee is $400 a day.']);
  });

  describe('that fills the page', () => {
    const SCAN = 'q 600 0 0 800 0 0 cm /Scan Do Q ';
    const STRIPS = Array.from({ length: 20 }, (_, at) => `q 0 ${40 * at} 600 40 re W n ${SCAN} Q `).join('');
    const scanned = async (printed: string, contents: string, entries = '') => {
      const page = { contents, entries, resources: '/XObject<</Scan 3 0 R/Solid 4 0 R>>' };
      return (await readPdf(pdfFile([page], { objects: [pictureObject(await pictureOf(printed)), grey([0])] }))).pieces;
    };
    // The scanner's own misreading shows that its text was used.
    const RECOGNISED = text(50, 100, 'The fee is $400 a dav.');

    test.each([
      ['in plain type', RECOGNISED + SCAN, ''],
      ['unseen', `3 Tr ${RECOGNISED}${SCAN}`, ''],
      ['under strips', RECOGNISED + STRIPS, ''],
      ['on a turned and cropped page', RECOGNISED + SCAN, '/Rotate 90/CropBox[20 300 500 780]'],
    ])("is read as a scanner's, %s", async (_, contents, entries) => {
      expect(await scanned(LINE, contents, entries)).toMatchObject([{ text: 'The fee is $400 a dav.', ocr: true }]);
    });

    test.each([RECOGNISED + SCAN, `${SCAN} 3 Tr ${RECOGNISED}`])(
      'is left out under a patch on the scan',
      async (scan) => {
        const [{ text: words }] = (await scanned(LINE, scan + picture('Solid'))) as { text: string }[];
        expect(words).toMatch(/^The fee is\b/);
        expect(words).not.toContain('400');
      },
    );

    test('is left out where the picture shows something else', async () => {
      const shown = 'This page was withdrawn by the county council.';
      expect(await scanned(text(50, 400, shown, 14), LINE + SCAN)).toMatchObject([{ text: shown, ocr: true }]);
    });
  });
});
