import { type Briefing, type Event, type FailedCall, isFromSubAgent, type Marks } from '@recado/contracts';
import type { Agent } from '../app.ts';
import { toolsOf } from '../tools/built-in.ts';
import type { PreparedTool } from '../tools/prepare.ts';
import type { Voice } from './events.ts';
import type { Progress } from './next-step.ts';
import type { Turn } from './turn.ts';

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

/** All that a thread's model may be shown. To a sub-agent, whoever sent the request is the user. */
export function windowFor(branch: Event['branch'], log: Event[], turn: Event[]): Event[] {
  if (!branch) return log.filter((event) => !isFromSubAgent(event));
  return turn
    .filter((event) => event.branch === branch)
    .map((event, index) => (index === 0 ? { ...event, author: 'user' } : event));
}
