import { RecadoError } from '@recado/sdk/client';
import { describeFileError } from '../files/errors.ts';
import { printable } from '../terminal/text.ts';

/** Prints what `work` returns for each file. A bad file sets the exit code, and the other files are still handled. */
export async function eachFile(files: string[], work: (file: string) => Promise<string>): Promise<void> {
  for (const file of files) {
    try {
      console.log(printable(`${file}: ${await work(file)}`));
    } catch (error) {
      if (error instanceof RecadoError && error.status !== 400 && error.status !== 413) throw error;
      refuse(file, error);
    }
  }
}

/** Prints why a file, or a part of it, was left out, and sets the exit code. */
export function refuse(file: string, error: unknown): void {
  console.error(printable(`recado: ${file}: ${describeFileError(error)}`));
  process.exitCode = 1;
}
