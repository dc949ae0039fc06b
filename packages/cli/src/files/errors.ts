import { messageOf } from '@recado/text';
import { oneLine } from '../terminal/text.ts';

const FAULTS: Record<string, string> = {
  ENOENT: 'There is no such file.',
  EISDIR: 'This is a folder. Name the files in it.',
  EACCES: 'You may not read this file.',
  ERR_ENCODING_INVALID_ENCODED_DATA:
    'The file is not UTF-8 or UTF-16. Save it as UTF-8, or name its encoding with --encoding.',
};

export const describeFileError = (error: unknown): string =>
  FAULTS[(error as { code?: string }).code ?? ''] ?? oneLine(messageOf(error));
