import { deflateSync } from 'node:zlib';

/** A PDF with these content streams as its pages. It has no index of its objects, which readers rebuild. */
export function pdfOf(streams, filter = '', otherFonts = '') {
  const pages = streams.flatMap((stream, place) => [
    `<</Type/Page/Parent 2 0 R/Contents ${4 + 2 * place} 0 R>>`,
    `<</Length ${stream.length}${filter}>>\nstream\n${stream}\nendstream`,
  ]);
  const font = (name) => `/${name}<</Type/Font/Subtype/Type1/BaseFont/${name}/Encoding/WinAnsiEncoding>>`;
  const kids = streams.map((_, place) => `${3 + 2 * place} 0 R`).join(' ');
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Kids[${kids}]/Count ${streams.length}/MediaBox[0 0 600 800]/Resources<</Font<<${font('Helvetica')}${otherFonts}>>>>>>`,
    ...pages,
  ].map((object, place) => `${place + 1} 0 obj\n${object}\nendobj\n`);
  return Buffer.from(`%PDF-1.4\n${objects.join('')}trailer<</Root 1 0 R>>\n%%EOF`, 'latin1');
}

/** Draws each `[left, top, text, size]`, in order. */
export const drawn = (...texts) =>
  texts
    .map(([left, top, text, size = 10]) => `BT /Helvetica ${size} Tf ${left} ${800 - top} Td (${text}) Tj ET`)
    .join('\n');

/** A page with a line of English, and then these bytes in a font that is named but not embedded. */
export function cjkPdf(name, ordering, encoding, bytes) {
  const descriptor = `<</Type/FontDescriptor/FontName/${name}/Flags 6/FontBBox[0 -200 1000 900]/ItalicAngle 0>>`;
  const system = `<</Registry(Adobe)/Ordering(${ordering})/Supplement 2>>`;
  const glyphs = `<</Type/Font/Subtype/CIDFontType0/BaseFont/${name}/CIDSystemInfo${system}/FontDescriptor${descriptor}>>`;
  const font = `/CJK<</Type/Font/Subtype/Type0/BaseFont/${name}/Encoding/${encoding}/DescendantFonts[${glyphs}]>>`;
  const line = `BT /CJK 10 Tf 50 500 Td <${bytes.toString('hex')}> Tj ET`;
  return pdfOf([`${drawn([50, 200, 'Welcome to the hotel.'])}\n${line}`], '', font);
}

/** A few kilobytes that unpack to 2 GiB: each two bytes of the inner stream stand for 128. */
export const swollenPdf = () =>
  pdfOf(
    [deflateSync(Buffer.alloc(2 ** 25, '8120', 'hex')).toString('latin1')],
    '/Filter[/FlateDecode/RunLengthDecode]',
  );
