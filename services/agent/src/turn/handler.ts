import { sessionKey } from '@recado/contracts';
import type { FactHandler, ServiceContext } from '@recado/platform';
import { type App, unknownApp } from '../app.ts';
import { askModel } from './ask.ts';
import { runCalls } from './calls.ts';
import { type Ending, nextStep } from './next-step.ts';
import { replayedEnding } from './replayed.ts';
import { tracedAgent } from './telemetry.ts';
import { Thread } from './thread.ts';
import { type MessageTask, Turn } from './turn.ts';

/** The main loop, of an app and of each sub-agent that it calls. Every step is committed before the next one starts. */
async function converse(thread: Thread): Promise<Ending> {
  for (;;) {
    const step = nextStep(thread.progress, thread.agent, thread.turn.app.handoffReply);
    switch (step.kind) {
      case 'ask': {
        const reply = await askModel(thread, step.wrapUp);
        if (!('calls' in reply)) return reply;
        await thread.turn.append(reply.calls);
        break;
      }
      case 'run':
        await runCalls(thread, step.open, converse);
        break;
      case 'end':
        return step.ending;
    }
  }
}

export function turnHandler(apps: App[], { bus }: ServiceContext): FactHandler<'message.received'> {
  const appNamed = (name: string): App | undefined => apps.find((app) => app.name === name);

  async function answer(task: MessageTask): Promise<void> {
    const app = appNamed(task.data.app);
    if (!app) throw new Error(`The app ${task.data.app} is not in this worker's config`);

    const cancellation = new AbortController();
    const stopListening = bus.listen('cancelled', sessionKey(task.data), ({ upToSeq }) => {
      if (task.data.seq <= upToSeq) cancellation.abort(new Error('The turn was cancelled.'));
    });
    try {
      const thread = new Thread(await Turn.open(task, app, bus, cancellation), app);
      await thread.turn.end(await tracedAgent(thread, () => converse(thread)));
    } finally {
      stopListening();
    }
  }

  /** Ends the turn with no call to a model or a tool. */
  async function endWith(task: MessageTask, ending: (turn: Turn) => Ending): Promise<void> {
    const app = appNamed(task.data.app) ?? unknownApp(task.data.app);
    const turn = await Turn.open(task, app, bus, new AbortController());
    await turn.end(ending(turn));
  }

  /** A replayed message without an outcome belongs to a session that was deleted. */
  async function restore(task: MessageTask): Promise<void> {
    const outcome = task.data.ended?.outcome;
    if (outcome) await endWith(task, (turn) => replayedEnding(turn, outcome));
  }

  const fail = (task: MessageTask): Promise<void> =>
    endWith(task, ({ app }) => ({ status: 'failed', text: app.fallbackReply, error: 'attempts_exhausted' }));

  return {
    run: (task) => (task.data.ended ? restore(task) : answer(task)),
    giveUp: (task) => (task.data.ended ? restore(task) : fail(task)),
    commitsInGroups: true,
  };
}
