// `recado/testing` as users see it. It starts the services, so its code is with the composition root.
import type { NewOutreach, OutreachProgress } from './client/outreach.ts';
import type { Attachment, Decision, Message, NewMessage } from './client/types.ts';
import type { AppConfig, Config } from './config.ts';
import type { Tool, ToolContext } from './tool.ts';

export * from './testing-channels.ts';

type Model = NonNullable<AppConfig['model']>;

export interface ScriptedCall {
  tool: string;
  args?: Record<string, unknown>;
}

/** One reply of the model: words, a call, or several of these together. */
export type ScriptedStep = string | ScriptedCall | (string | ScriptedCall)[];

export interface ScriptedModel extends Exclude<Model, string> {
  /** All that it was shown at each call, as text: the instruction, what was recalled, and the conversation. */
  readonly prompts: readonly string[];
}

/** A model that gives these replies in order. */
export declare function scripted(steps: ScriptedStep[]): ScriptedModel;

export interface TestOptions {
  /** Default: the first in the config. */
  app?: string;
  /** Takes the place of the app's models, and of its sub-agents'. No profile or summary is then written. */
  model?: Model;
  /** By a tool's name, what runs in place of its `run`. Other tools are real. */
  tools?: Record<string, Tool['run']>;
  /** Sees what a channel is about to be sent. If it throws, the channel refuses that, and the delivery fails. */
  onSend?(sent: Sent): void;
}

/** One thing that a channel was sent: words or a file. In a test the app's channels only keep a list of these. */
export interface Sent {
  channel: string;
  user: string;
  text?: string;
  template?: { name: string; language: string; params: string[] };
  file?: { mimeType: string; name: string; data: Uint8Array };
}

export interface Turn extends Pick<Message, 'id' | 'status' | 'reply' | 'delivery' | 'waitingFor' | 'error'> {
  user: string;
  session: string;
  /** The turn's tool calls, including those of sub-agents. `result` is what the model was told. */
  calls: { tool: string; args: unknown; result: unknown }[];
  /** The session's state, with its `user:` and `app:` keys. */
  state: ToolContext['state'];
}

/** Default: the user `user`, in the session `session`. */
export interface Speaker {
  user?: string;
  session?: string;
}

/** A person on one of the app's channels. `from` is the channel's id for them, such as a phone number. */
export interface ChannelSpeaker {
  channel: string;
  from: string;
}

/** The fields are added together. */
export interface Duration {
  seconds?: number;
  minutes?: number;
  hours?: number;
  days?: number;
}

/** Each call resolves when all the work that it set off is done. */
export interface TestAgent {
  say(message: string | NewMessage, as?: Speaker): Promise<Turn>;
  say(text: string, as: ChannelSpeaker): Promise<Turn>;
  /** Sends messages that all arrive before the first is answered. Gives a turn for each, in their order. */
  burst(messages: (string | NewMessage)[], as?: Speaker): Promise<Turn[]>;
  /** Starts a turn with the business's words. */
  trigger(text: string, to?: Speaker): Promise<Turn>;
  /** `id` is one from `waitingFor`, and is needed only when several approvals are pending. */
  decide(decision: Decision, id?: string): Promise<Turn>;
  /** Gives a deferred call its result. `id` is as for `decide`. */
  callback(result: unknown, id?: string): Promise<Turn>;
  /** Writes first. One that is due later is sent when `advance` gets there. */
  outreach(outreach: NewOutreach): Promise<OutreachProgress>;
  /** The bytes of a reply's file. */
  download(attachment: Attachment): Promise<Uint8Array>;
  /** Moves the clock forward, and runs what falls due on the way. Returns the turns that this started. */
  advance(duration: Duration): Promise<Turn[]>;
  /** Every turn so far. */
  readonly turns: readonly Turn[];
  /** All that the app's channels were sent so far. */
  readonly sent: readonly Sent[];
  /** Needed only to end the app's MCP servers. */
  close(): Promise<void>;
}

/** Runs an app in this process, with data and a clock of its own. */
export declare function testAgent(config: Config, options?: TestOptions): Promise<TestAgent>;
