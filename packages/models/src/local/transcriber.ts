// A speech model blocks for seconds, so it runs in its own low-priority process, which can be killed.
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import type { OnUsage } from '@recado/contracts';
import { messageOf } from '@recado/text';
import { Mutex } from 'async-mutex';
import { ModelError, type ModelFault } from '../errors.ts';
import { type Audio, type Transcriber, TranscriberBusy } from '../transcriber.ts';
import { findPackage, type LocalPlaces } from './load.ts';

/** The build puts `transcriber-process.ts` beside the command. */
const ENTRY = new URL('transcriber-process.js', import.meta.url);
/** The most calls that may wait at once, since each occupies a worker's slot. */
const MAX_CALLERS = 4;

export type Request = Audio & { name: string; places: LocalPlaces };
export type Answer = { text: string } | { fault: ModelFault; message: string };

/** Transcribes one recording at a time. The child process starts with the first, and exits with its parent. */
export class LocalTranscriber implements Transcriber {
  readonly timeoutSeconds = 600;
  readonly #queue = new Mutex();
  #callers = 0;
  #process: ChildProcess | undefined;

  constructor(
    readonly name: string,
    private readonly places: LocalPlaces,
  ) {
    findPackage(name, places);
  }

  async transcribe(audio: Audio, signal: AbortSignal, onUsage?: OnUsage): Promise<string> {
    if (this.#callers >= MAX_CALLERS) throw new TranscriberBusy(`${this.name} is busy`);
    this.#callers++;
    const answer = await this.#queue
      .runExclusive(() => this.#ask(audio, signal))
      .finally(() => this.#callers--);
    if ('fault' in answer) throw new ModelError(answer.fault, answer.message);
    await onUsage?.(undefined);
    return answer.text;
  }

  async #ask(audio: Audio, signal: AbortSignal): Promise<Answer> {
    if (signal.aborted) return { fault: 'unavailable', message: messageOf(signal.reason) };
    if (!this.#process?.connected) this.#process = startProcess();
    const child = this.#process;
    const died = new AbortController();
    const onExit = (code: unknown, killer: unknown): void =>
      died.abort(new Error(`Its process ended with ${killer ?? code}`));
    const onAbort = (): void => died.abort(signal.reason);
    child.once('exit', onExit).channel?.ref();
    signal.addEventListener('abort', onAbort);
    try {
      child.send({ ...audio, name: this.name, places: this.places } satisfies Request);
      const [answer] = await once(child, 'message', { signal: died.signal });
      return answer;
    } catch (error) {
      child.kill('SIGKILL');
      this.#process = undefined;
      return { fault: 'unavailable', message: messageOf(died.signal.reason ?? error) };
    } finally {
      child.off('exit', onExit).channel?.unref();
      signal.removeEventListener('abort', onAbort);
    }
  }
}

function startProcess(): ChildProcess {
  const child = fork(ENTRY, { serialization: 'advanced', execArgv: [], stdio: 'ignore' });
  child.unref();
  // A call in progress gets the error through `once`. This listener keeps a later error from crashing the process.
  return child.on('error', () => {});
}
