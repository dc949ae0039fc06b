export interface ToolContext {
  appName: string;
  userId: string;
  sessionId: string;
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
}

/** The part of a zod schema that Recado uses, so that any release of zod 4 will do. */
export interface StandardSchema<Output = unknown> {
  readonly '~standard': { readonly types?: { readonly output: Output } | undefined };
}

export type JsonSchema = Record<string, unknown>;

// biome-ignore lint/suspicious/noExplicitAny: a JSON Schema has no static type
type Untyped = Record<string, any>;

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
  /** Whatever it returns or throws goes back to the model. */
  run(args: Args, context: ToolContext): unknown;
}

export function defineTool<Args = Untyped>(tool: Tool<Args>): Tool<Args> {
  return tool;
}
