// Which reader an uploaded file gets. This module loads none of them.
import { extname } from 'node:path';
import { MIMEType } from 'node:util';

export const MAX_FILE_MIB = 128;

const BY_CONTENT_TYPE: Record<string, string> = {
  'application/pdf': '.pdf',
  'application/vnd.openxmlformats-officedocument.wordprocessingml.document': '.docx',
  'text/html': '.html',
  'application/xhtml+xml': '.xhtml',
  'text/markdown': '.md',
  'text/x-markdown': '.md',
  'text/csv': '.csv',
  'application/csv': '.csv',
  // Windows gives this type to a .csv file if Excel is installed.
  'application/vnd.ms-excel': '.csv',
  'text/tab-separated-values': '.tsv',
  'application/x-ndjson': '.ndjson',
};

/** Clients send these when they do not know better, so the ending of the file's name decides. */
const VAGUE_TYPES = ['text/plain', 'application/octet-stream'];

export const CONTENT_TYPES: string[] = [...Object.keys(BY_CONTENT_TYPE), ...VAGUE_TYPES];

export const fileExtension = (file: string): string => extname(file).toLowerCase();

export function fileTypeOf(name: string, contentType: string): { extension: string; encoding?: string } {
  const { essence, params } = new MIMEType(contentType);
  return {
    extension: BY_CONTENT_TYPE[essence] ?? fileExtension(name),
    encoding: params.get('charset') ?? undefined,
  };
}
