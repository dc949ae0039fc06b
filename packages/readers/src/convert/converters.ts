import type { Reading } from '../fields.ts';

export interface Job {
  extension: string;
  /** What the knowledge base calls the file. */
  name: string;
  bytes: Buffer;
  encoding?: string;
}

const html = async ({ bytes, encoding }: Job): Promise<Reading> =>
  (await import('./html.ts')).readHtml(bytes, encoding);

/** Converters by file extension. Each loads its library when it is first needed. */
export const CONVERTERS: Record<string, (job: Job) => Promise<Reading>> = {
  '.pdf': async ({ bytes, name }) => (await import('./pdf.ts')).readPdf(bytes, name),
  '.docx': async ({ bytes }) => (await import('./word.ts')).readWord(bytes),
  '.html': html,
  '.htm': html,
  '.xhtml': html,
};

/** Reads a file of any kind. One with no converter is read as text. */
export async function readFile(job: Job): Promise<Reading> {
  if (job.encoding) (await import('../text.ts')).checkEncoding(job.encoding);
  const convert = CONVERTERS[job.extension];
  if (convert) return convert(job);
  return (await import('../knowledge.ts')).readKnowledge(`file${job.extension}`, job.bytes, job.encoding);
}
