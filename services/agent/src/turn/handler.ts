import { sessionKey } from '@recado/contracts';
import type { FactHandler, ServiceContext } from '@recado/platform';
import { type App, unknownApp } from '../app.ts';
import { askModel } from './ask.ts';
import { runCalls } from './calls.ts';
import { type Ending, nextStep } from './next-step.ts';
import { Thread } from './thread.ts';
import { Turn } from './turn.ts';

/** The main loop, of an app and of each sub-agent that it calls. Every step is committed before the next one starts. */
async function converse(thread: Thread): Promise<Ending> {
  for (;;) {
    const step = nextStep(thread.standing, thread.agent, thread.turn.app.handoffReply);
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

  return {
    async run(task) {
      const app = appNamed(task.data.app);
      if (!app) throw new Error(`The app ${task.data.app} is not in this worker's config`);

      const cancellation = new AbortController();
      const stopListening = bus.listen('cancelled', sessionKey(task.data), ({ upToSeq }) => {
        if (task.data.seq <= upToSeq) cancellation.abort(new Error('The turn was cancelled.'));
      });
      try {
        const turn = await Turn.open(task, app, bus, cancellation);
        await turn.end(await converse(new Thread(turn, app)));
      } finally {
        stopListening();
      }
    },

    async giveUp(task) {
      const app = appNamed(task.data.app) ?? unknownApp(task.data.app);
      const turn = await Turn.open(task, app, bus, new AbortController());
      await turn.end({ status: 'failed', text: app.fallbackReply, error: 'attempts_exhausted' });
    },
  };
}
