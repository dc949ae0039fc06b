import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Keeps texts in temporary files, in a folder that only this user can read. */
export class Spool {
  #folder: string | undefined;
  #count = 0;

  /** Returns the function that takes the text out again. */
  put(text: string): () => string {
    this.#folder ??= mkdtempSync(join(tmpdir(), 'recado-'));
    const file = join(this.#folder, String(this.#count++));
    writeFileSync(file, text);
    return () => {
      const kept = readFileSync(file, 'utf8');
      rmSync(file);
      return kept;
    };
  }

  remove(): void {
    if (this.#folder) rmSync(this.#folder, { recursive: true, force: true });
  }
}
