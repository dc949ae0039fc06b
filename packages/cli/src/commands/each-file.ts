import { RecadoError } from '@recado/sdk/client';
import { messageOf } from '@recado/text';
import { inert } from '../terminal/render.ts';

const FAULTS: Record<string, string> = {
  ENOENT: 'There is no such file.',
  EISDIR: 'This is a folder. Name the files in it.',
  EACCES: 'You may not read this file.',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'The file is not UTF-8 or UTF-16. Save it as UTF-8.',
};

/** Prints what `work` says of each file. A bad file fails the command, and does not stop the files after it. */
export async function eachFile(files: string[], work: (file: string) => Promise<string>): Promise<void> {
  for (const file of files) {
    try {
      console.log(inert(`${file}: ${await work(file)}`));
    } catch (error) {
      if (error instanceof RecadoError && error.status !== 400 && error.status !== 413) throw error;
      const fault = FAULTS[(error as { code?: string }).code ?? ''] ?? messageOf(error);
      console.error(inert(`recado: ${file}: ${fault.replace(/\s*\n\s*/g, ' ')}`));
      process.exitCode = 1;
    }
  }
}

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${count} ${count === 1 ? one : many}`;
