import JSZip from 'jszip';

const NAMESPACES = Object.entries({
  w: 'http://schemas.openxmlformats.org/wordprocessingml/2006/main',
  w14: 'http://schemas.microsoft.com/office/word/2010/wordml',
  m: 'http://schemas.openxmlformats.org/officeDocument/2006/math',
  mc: 'http://schemas.openxmlformats.org/markup-compatibility/2006',
  o: 'urn:schemas-microsoft-com:office:office',
})
  .map(([prefix, name]) => `xmlns:${prefix}="${name}"`)
  .join(' ');

/** A Word file with this body. `parts` has the content of its styles, numbering or footnotes. */
export function docxOf(body, parts = {}) {
  const zip = new JSZip();
  for (const [name, xml] of Object.entries({ document: `<w:body>${body}</w:body>`, ...parts }))
    zip.file(`word/${name}.xml`, `<w:${name} ${NAMESPACES}>${xml}</w:${name}>`);
  return zip.generateAsync({ type: 'nodebuffer', compression: 'DEFLATE' });
}

export const set = (name, value) => `<w:${name} w:val="${value}"/>`;

export const run = (text, properties = '') =>
  `<w:r><w:rPr>${properties}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;

/** `content` is XML or plain text. */
export const paragraph = (content, properties = '') =>
  `<w:p><w:pPr>${properties}</w:pPr>${content.startsWith('<') ? content : run(content)}</w:p>`;

export const style = (type, id, content) =>
  `<w:style w:type="${type}" w:styleId="${id}">${set('name', id)}${content}</w:style>`;
