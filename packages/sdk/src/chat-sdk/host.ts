// What an adapter is given in place of the SDK's `Chat`. It has no dispatch, locks, deduplication or storage.
import type { AsyncLocalStorage } from 'node:async_hooks';
import type { Action, Adapter, Message, WebhookOptions } from './adapter.ts';
import { serviceOf } from './services/index.ts';

type LazyMessage = Message | (() => Promise<Message>);

/** Is told what an adapter does during one webhook, connection or send. */
export interface Observer {
  /** These two never reject, since adapters do not await them. */
  message?(thread: string, message: LazyMessage): Promise<unknown>;
  action?(action: Action): Promise<unknown>;
  ignored?(kind: string): void;
  /** The adapter has logged a warning or an error. Only `summary` is free of secrets and of users' text. */
  problem(summary: string, error: unknown): void;
}

let observers: AsyncLocalStorage<Observer> | undefined;

/** Adapters do not always pass a request's options on, so the observer follows the asynchronous calls instead. */
export function observed<T>(observer: Observer, run: () => Promise<T>): Promise<T> {
  // Not an import, since a browser's bundle may take the client from `recado`.
  observers ??= new (process.getBuiltinModule('node:async_hooks').AsyncLocalStorage)();
  return observers.run(observer, run);
}

const observer = (): Observer | undefined => observers?.getStore();

function report(summary: unknown, details?: { error?: unknown }): void {
  if (typeof summary === 'string') observer()?.problem(summary, details?.error);
}

/** An adapter's own logger prints messages and tokens. */
const logger = { debug() {}, info() {}, warn: report, error: report, child: (): object => logger };

/** It keeps nothing. So no adapter can rely on what another copy lacks, and no erasure can miss anything. */
const state = {
  get: async () => null,
  getList: async () => [],
  set: async () => {},
  setIfNotExists: async () => true,
  appendToList: async () => {},
  delete: async () => {},
  isSubscribed: async () => false,
};

function announce(task: Promise<unknown> = Promise.resolve(), options?: WebhookOptions): Promise<unknown> {
  // The Teams adapter does not answer a direct message until it has seen this call.
  options?.waitUntil?.(task);
  return task;
}

const processMessage = (_: Adapter, thread: string, message: LazyMessage, options?: WebhookOptions) =>
  announce(observer()?.message?.(thread, message), options);

const chat: Record<string, unknown> = {
  getLogger: () => logger,
  getState: () => state,
  getUserName: () => 'bot',
  processMessage,
  handleIncomingMessage: processMessage,
  processAction: (action: Action, options?: WebhookOptions) =>
    announce(observer()?.action?.(action), options),
};

/** Each kind of event has a method, such as `processReaction`, and new versions of the SDK add more. */
const withOtherEvents = new Proxy(chat, {
  get: (known, name) =>
    typeof name === 'string' && name.startsWith('process') && !(name in known)
      ? async () => observer()?.ignored?.(name.slice('process'.length))
      : Reflect.get(known, name),
});

export async function startAdapter(adapter: Adapter): Promise<Adapter> {
  adapter.logger = logger;
  await adapter.initialize(withOtherEvents);
  serviceOf(adapter).prepare?.(adapter, logger);
  return adapter;
}
