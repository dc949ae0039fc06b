type Time = Date | string | number;

export interface ToolContext {
  appName: string;
  userId: string;
  sessionId: string;
  /** The verified claims of the user token that started this turn, or the turn whose approval or callback it ends. */
  // biome-ignore lint/suspicious/noExplicitAny: as for `state`
  claims?: Readonly<Record<string, any>>;
  /** The same in every run of this call. Pass it on to any system that deduplicates. */
  idempotencyKey: string;
  /** Aborts when the call times out, the turn is cancelled, or the worker must stop. */
  signal: AbortSignal;
  /**
   * Read it and assign to it; changes are committed with the result. A key that starts with `user:` is shared
   * by the user's sessions, `app:` by the whole app, and `temp:` is never stored.
   * A tool that takes `state` before its first `await` finishes before the next call of the step starts.
   */
  // biome-ignore lint/suspicious/noExplicitAny: the app knows the shape of its state, and should need no casts
  state: Record<string, any>;
  /**
   * Changes a key that other sessions change too. `change` gets the value as it is when the result is committed,
   * or undefined, and may be called more than once.
   */
  // biome-ignore lint/suspicious/noExplicitAny: as for `state`
  update<Value = any>(key: string, change: (value: Value) => Value): void;
  /**
   * Starts a turn at that time, with `text` as the business's words. The same `id` moves it, and an `id` that starts with
   * `user:` is shared by the user's sessions. The turn is in this session, or with `channel` in the user's session there.
   * Its words are not sent after `expiresAt`, by default a day after `at`.
   */
  schedule(trigger: { id: string; at: Time; text: string; expiresAt?: Time; channel?: string }): void;
  /** Also withdraws the trigger's words that have not gone out. */
  unschedule(id: string): void;
  /** Choices to go with this turn's reply. */
  offer(choices: { id: string; label: string }[]): void;
  /** A file to go with this turn's reply. `data` is bytes or base64. A reply has up to 10 files, of up to 16 MiB. */
  attach(file: { mimeType: string; data: Uint8Array | ArrayBuffer | string; name?: string }): void;
  /** Set for a `deferred` tool, whose result must be posted to `/v1/apps/APP/callbacks/CALLBACK_ID`. */
  callbackId?: string;
}

/** What Recado tells an instruction that is a function, and `needsApproval`. Changes to `state` are not stored. */
export interface SessionContext
  extends Pick<ToolContext, 'appName' | 'userId' | 'sessionId' | 'claims' | 'signal'> {
  state: Readonly<ToolContext['state']>;
}

/** What Recado tells a hook. What it assigns to `state` is committed, unless it throws. */
export interface HookContext extends SessionContext {
  state: ToolContext['state'];
}

/** The part of a zod schema that Recado uses, so that any release of zod 4 will do. */
export interface StandardSchema<Output = unknown> {
  readonly '~standard': { readonly types?: { readonly output: Output } | undefined };
}

export type JsonSchema = Record<string, unknown>;

// biome-ignore lint/suspicious/noExplicitAny: a JSON Schema has no static type
type Untyped = Record<string, any>;

/** Written as a method, so that a tool with its own `Args` is still a `Tool`. */
type NeedsApproval<Args> = {
  decide(args: Args, context: SessionContext): boolean | Promise<boolean>;
}['decide'];

export interface Tool<Args = Untyped> {
  name: string;
  /** The model chooses tools by this. */
  description: string;
  /** A zod object, or a JSON Schema of an object. Leave it out for a tool without arguments. */
  parameters?: StandardSchema<Args> | JsonSchema;
  /** Whether the tool may run again after a crash left its outcome unknown. Default: false. */
  idempotent?: boolean;
  /** Default: 60. */
  timeoutSeconds?: number;
  /** The tool runs only after a yes, with exactly the arguments that were shown. */
  needsApproval?: boolean | NeedsApproval<Args>;
  /** What the approver is asked, in place of the tool's name and arguments. */
  approvalText?(args: Args, context: SessionContext): string | Promise<string>;
  /** Who may decide. Default: `operator`. */
  approver?: 'operator' | 'user';
  /** What `run` returns is an interim result. The real one comes later, under `context.callbackId`. */
  deferred?: boolean;
  /** When an approval or a callback expires. Default: a day. */
  waitSeconds?: number;
  /** Whatever it returns or throws goes back to the model. If it throws, no update, trigger, offer or file is kept. */
  run(args: Args, context: ToolContext): unknown;
}

export function defineTool<Args = Untyped>(tool: Tool<Args>): Tool<Args> {
  return tool;
}
