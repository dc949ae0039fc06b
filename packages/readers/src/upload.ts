// Reads an uploaded file as one document, in a process of its own that ends with the file.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { Refusal } from '@recado/contracts';
import { Semaphore } from 'async-mutex';
import type { Job } from './convert/converters.ts';
import type { Entry } from './fields.ts';
import { fileTypeOf, MAX_FILE_MIB } from './file-types.ts';

export interface Upload {
  name: string;
  contentType: string;
  bytes: Buffer;
}

interface ReadUpload {
  document: Entry;
  warnings: string[];
}

export type UploadAnswer = ReadUpload | { fault: string; isTooLarge?: boolean };

/** The build puts `upload-process.ts` beside the command. */
const ENTRY = new URL('upload-process.js', import.meta.url);
const READ_AT_ONCE = 2;
/** Of the files that are being read or wait for their turn. */
const MAX_HELD = { files: 32, bytes: 2 * MAX_FILE_MIB * 2 ** 20 };
const RETRY_SECONDS = 5;

const readers = new Semaphore(READ_AT_ONCE);
const held = { files: 0, bytes: 0 };

/** Throws a refusal that names the file and the cause. The `signal` stops the reading. */
export async function readUpload(
  { name, contentType, bytes }: Upload,
  signal: AbortSignal,
): Promise<ReadUpload> {
  if (held.files >= MAX_HELD.files || held.bytes + bytes.length > MAX_HELD.bytes)
    throw new Refusal(
      'rate-limited',
      `${name}: Too many files are being read. Send it again shortly.`,
      RETRY_SECONDS,
    );
  const job = { name, bytes, ...fileTypeOf(name, contentType) };
  held.files++;
  held.bytes += bytes.length;
  try {
    const answer = await readers.runExclusive(() => readInProcess(job, signal));
    if ('fault' in answer)
      throw new Refusal(
        answer.isTooLarge ? 'too-large' : 'invalid-request',
        `${name}: ${forHttp(answer.fault)}`,
      );
    return { document: answer.document, warnings: answer.warnings.map(forHttp) };
  } catch (error) {
    throw signal.aborted
      ? new Refusal('unavailable', `${name}: Reading it was interrupted. Send it again.`)
      : error;
  } finally {
    held.files--;
    held.bytes -= bytes.length;
  }
}

async function readInProcess(job: Job, signal: AbortSignal): Promise<UploadAnswer> {
  signal.throwIfAborted();
  const child = fork(ENTRY, { serialization: 'advanced', execArgv: [], stdio: 'ignore' });
  const ended = once(child, 'exit').then(() => ({
    fault: 'Its reader was stopped, most likely for lack of memory. Split it.',
  }));
  // A process that cannot take the job has ended, which `ended` reports.
  child.send(job, () => {});
  const answered = once(child, 'message', { signal }).then(([answer]) => answer as UploadAnswer);
  return Promise.race([answered, ended]).finally(() => child.kill('SIGKILL'));
}

/** The readers name the command's option. */
const forHttp = (advice: string): string => advice.replace('--encoding', 'the charset in Content-Type');
