import { sessionKey } from '@recado/contracts';
import type { FactHandler, ServiceContext } from '@recado/platform';
import { type App, unknownApp } from '../app.ts';
import { askModel } from './ask.ts';
import { runCalls } from './calls.ts';
import { nextStep } from './next-step.ts';
import { Turn } from './turn.ts';

/** The agent's main loop. Every step is committed before the next one starts. */
async function runTurn(turn: Turn): Promise<void> {
  for (;;) {
    const step = nextStep(turn, turn.app);
    switch (step.kind) {
      case 'ask': {
        const reply = await askModel(turn, step.wrapUp);
        if (!('calls' in reply)) return turn.end(reply);
        await turn.append(reply.calls);
        break;
      }
      case 'run':
        await runCalls(turn, step.open);
        break;
      case 'end':
        return turn.end(step.ending);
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
        await runTurn(await Turn.open(task, app, bus, cancellation));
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
