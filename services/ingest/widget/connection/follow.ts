// Follows a session's stream through lost connections, and keeps its approvals up to date.
import type { Approval } from '@recado/contracts';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import type { Action } from '../state/chat.ts';
import { inlineFiles, type SeenEvent } from '../state/events.ts';
import type { Files } from '../storage/database.ts';
import type { Store } from '../storage/store.ts';
import { fromBase64 } from './base64.ts';
import type { Client } from './client.ts';
import { backoff, hasStatus, pause, report, withRetries } from './http.ts';

/** Recado writes at least every 15 s, so a connection that is silent for this long is dead. */
const SILENCE_MS = 40_000;
/** What arrives within this time is stored in one commit. */
const BATCH_MS = 50;
/** A cancel withdraws its turn's approvals a moment after the turn's last event. */
const WITHDRAWAL_MS = 2_000;

export class Follower {
  readonly #epoch: number;
  #draft = { attempt: '', text: '' };
  #approvalsRequest?: AbortController;

  /** It is for the chat's present epoch. The signal must abort when that ends. */
  constructor(
    private readonly client: Client,
    private readonly store: Store,
    private readonly session: string,
    private readonly signal: AbortSignal,
  ) {
    this.#epoch = store.chat.epoch;
    signal.addEventListener('abort', () => this.#approvalsRequest?.abort());
  }

  async run(): Promise<void> {
    for (let failures = 0; !this.signal.aborted; await pause(backoff(failures), this.signal)) {
      try {
        await this.#read(() => {
          failures = 0;
        });
      } catch (error) {
        if (hasStatus(error, 401) && !this.signal.aborted) report(error);
        // One break is usual, as when a page is left or a proxy ends a long request.
        if (failures++ > 0 && !this.signal.aborted) await this.#dispatch([{ type: 'disconnected' }]);
      }
    }
  }

  #dispatch(actions: Action[], files?: Files): Promise<void> {
    return this.store.dispatch(
      actions.map((action) => ({ ...action, epoch: this.#epoch })),
      files,
    );
  }

  async #read(onConnected: () => void): Promise<void> {
    const connection = new AbortController();
    const close = (): void => connection.abort();
    let watchdog = setTimeout(close, SILENCE_MS);
    this.signal.addEventListener('abort', close);
    try {
      const { body } = await this.client.inSession(this.session, '/stream', {
        headers: { 'last-event-id': String(this.store.chat.seq) },
        signal: connection.signal,
      });
      onConnected();
      await this.#dispatch([{ type: 'connected' }]);
      this.#readApprovals();
      this.#dropDeleted();

      const frames: EventSourceMessage[] = [];
      const parser = createParser({ onEvent: (frame) => frames.push(frame) });
      const reader = (body as ReadableStream<Uint8Array>).getReader();
      const decoder = new TextDecoder();
      for (let read = await reader.read(); !read.done; read = await reader.read()) {
        clearTimeout(watchdog);
        watchdog = setTimeout(close, SILENCE_MS);
        parser.feed(decoder.decode(read.value, { stream: true }));
        if (frames.length > 0) await Promise.all([this.#apply(frames.splice(0)), pause(BATCH_MS)]);
      }
    } finally {
      clearTimeout(watchdog);
      this.signal.removeEventListener('abort', close);
      close();
    }
  }

  async #apply(frames: EventSourceMessage[]): Promise<void> {
    const actions = frames.flatMap((frame) => this.#toAction(frame) ?? []);
    const events = actions.flatMap((action) => (action.type === 'event' ? action.event : []));
    const files = events.flatMap(inlineFiles).map(({ file, base64 }) => [file.key, bytesOf(base64)] as const);
    await this.#dispatch(actions, new Map(files));
    if (events.some(({ turnComplete }) => turnComplete)) this.#readApprovals();
    if (events.some(isCancelled)) setTimeout(() => this.#readApprovals(), WITHDRAWAL_MS);
  }

  #toAction({ event: name, id, data }: EventSourceMessage): Action | undefined {
    if (name === 'log') return { type: 'log', ...JSON.parse(data) };
    if (name === 'event') return { type: 'event', seq: Number(id), event: JSON.parse(data) };
    if (name !== 'token') return undefined;
    const { messageId, attempt, text } = JSON.parse(data);
    this.#draft = { attempt, text: attempt === this.#draft.attempt ? this.#draft.text + text : text };
    return { type: 'draft', messageId, text: this.#draft.text };
  }

  /** A later call takes the place of one that is still trying. */
  #readApprovals(): void {
    if (this.signal.aborted) return;
    this.#approvalsRequest?.abort();
    this.#approvalsRequest = new AbortController();
    const ask = async (): Promise<Approval[]> =>
      (await (await this.client.inApp('/approvals')).json()).approvals;
    withRetries(ask, this.#approvalsRequest.signal).then((all) => {
      const approvals = all?.filter(({ sessionId }) => sessionId === this.session);
      return approvals && this.#dispatch([{ type: 'approvals', approvals }]);
    }, report);
  }

  /** A message that Recado accepted, and has deleted since, will never come in the log. */
  #dropDeleted(): void {
    for (const { id, status } of this.store.chat.outbox)
      if (status === 'accepted')
        withRetries(
          () => this.client.inSession(this.session, `/messages/${encodeURIComponent(id)}`),
          this.signal,
        ).catch((error: unknown) =>
          hasStatus(error, 404) ? this.#dispatch([{ type: 'removed', id }]) : report(error),
        );
  }
}

const isCancelled = ({ customMetadata }: SeenEvent): boolean => customMetadata.recado.status === 'cancelled';

/** The API takes some base64 that a browser refuses. Such a file must not stop the events that follow it. */
function bytesOf(base64: string): ArrayBuffer {
  try {
    return fromBase64(base64);
  } catch {
    return new ArrayBuffer(0);
  }
}
