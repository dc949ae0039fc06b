import { messageOf } from '@recado/text';

const FAULTS: Record<string, string> = {
  ENOENT: 'There is no such file.',
  EISDIR: 'This is a folder. Name the files in it.',
  EACCES: 'You may not read this file.',
};

export const describeFileError = (error: unknown): string =>
  FAULTS[(error as { code?: string }).code ?? ''] ?? messageOf(error).replace(/\s*\n\s*/g, ' ');
