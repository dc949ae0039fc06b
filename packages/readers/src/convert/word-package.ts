// A Word file is a zip of XML parts, which point to each other by relationships.
import { posix } from 'node:path';
import { parseXml } from '@rgrove/parse-xml';
import JSZip from 'jszip';
import { WordNumbering } from './word-numbering.ts';
import { rewritePart } from './word-rewrite.ts';
import { WordStyles } from './word-styles.ts';
import { attribute, elements, type Xml } from './xml.ts';

/** The same file, with its text and its notes rewritten by `rewritePart`. */
export async function rewritePackage(bytes: Buffer): Promise<Buffer> {
  const zip = await JSZip.loadAsync(bytes);

  async function read(path: string): Promise<Xml | undefined> {
    const part = await zip.file(path)?.async('uint8array');
    return (part && parseXml(new TextDecoder().decode(part)).root) ?? undefined;
  }

  /** Finds a part as mammoth does: by its relationship, or else by its usual name. */
  async function locate(from: string, type: string, usualName = type): Promise<string> {
    const folder = posix.dirname(from);
    const links = elements(await read(posix.join(folder, '_rels', `${posix.basename(from)}.rels`)));
    const paths = links
      .filter((link) => attribute(link, 'Type')?.endsWith(`/${type}`))
      .map((link) => posix.resolve('/', folder, attribute(link, 'Target') ?? '').slice(1));
    return paths.find((path) => zip.file(path)) ?? `word/${usualName}.xml`;
  }

  const main = await locate('', 'officeDocument', 'document');
  const styles = new WordStyles(await read(await locate(main, 'styles')));
  const numbering = new WordNumbering(await read(await locate(main, 'numbering')), styles);
  for (const path of [main, await locate(main, 'footnotes'), await locate(main, 'endnotes')]) {
    const root = await read(path);
    if (root) zip.file(path, Buffer.from(rewritePart(root, styles, numbering)), { compression: 'STORE' });
  }
  // With the compression that they already have, the other parts are copied without being unpacked.
  return zip.generateAsync({ type: 'nodebuffer', compression: 'DEFLATE' });
}
