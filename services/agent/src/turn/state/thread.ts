import type { Briefing, Event, FailedCall, Marks } from '@recado/contracts';
import type { Voice } from '../../events/build.ts';
import { windowFor } from '../../prompt/window.ts';
import { toolsOf } from '../../tools/built-in.ts';
import type { Agent, PreparedTool } from '../../tools/types.ts';
import type { Turn } from './turn.ts';

export interface Progress {
  events: Event[];
  cancelled: boolean;
  /** A human had the session before this turn began. */
  handedOff: boolean;
}

/** One agent's part of a turn: the app's conversation with the user, or a sub-agent's work on one call. */
export class Thread {
  /** Set once the fallback model has had to answer. It is then asked first, for the rest of the thread. */
  fellBack = false;
  /** Those that no event has recorded yet. */
  readonly failedCalls: FailedCall[] = [];
  /** Those of the step under way, whose event will record them. */
  briefing?: Briefing;
  preamble?: Marks['preamble'];

  #tools?: Promise<PreparedTool[]>;

  constructor(
    readonly turn: Turn,
    readonly agent: Agent,
    readonly voice: Voice = turn.voice,
  ) {}

  get isMain(): boolean {
    return this.voice.branch === undefined;
  }

  /** The thread's events in this turn, from the message or the request on. */
  get events(): Event[] {
    return this.turn.events.filter(({ branch }) => branch === this.voice.branch);
  }

  get window(): Event[] {
    return windowFor(this.voice.branch, this.turn.window, this.turn.events);
  }

  get progress(): Progress {
    return { events: this.events, cancelled: this.turn.cancelled, handedOff: this.turn.handedOff };
  }

  /** Its own, or those of the sub-agent whose call has been approved. */
  tools(subAgent?: string): Promise<PreparedTool[]> {
    const owner = this.agent.tools.find(({ name }) => name === subAgent)?.subAgent;
    if (subAgent) return owner ? toolsOf(owner, this.turn.bus, this.turn.ref) : Promise.resolve([]);
    this.#tools ??= toolsOf(this.agent, this.turn.bus, this.turn.ref);
    return this.#tools;
  }
}
