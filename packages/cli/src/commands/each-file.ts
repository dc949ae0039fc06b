import { RecadoError } from '@recado/sdk/client';
import { describeFileError } from '../files/errors.ts';
import { inert } from '../terminal/render.ts';

/** Prints what `work` returns for each file. A bad file sets the exit code, and the other files are still handled. */
export async function eachFile(files: string[], work: (file: string) => Promise<string>): Promise<void> {
  for (const file of files) {
    try {
      console.log(inert(`${file}: ${await work(file)}`));
    } catch (error) {
      if (error instanceof RecadoError && error.status !== 400 && error.status !== 413) throw error;
      refuse(file, error);
    }
  }
}

export function refuse(file: string, error: unknown): void {
  console.error(inert(`recado: ${file}: ${describeFileError(error)}`));
  process.exitCode = 1;
}

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${count} ${count === 1 ? one : many}`;
