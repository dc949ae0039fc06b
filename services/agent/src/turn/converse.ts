import { sessionKey, type TurnInput } from '@recado/contracts';
import type { ServiceContext } from '@recado/platform';
import { type App, unknownApp } from '../app.ts';
import { askModel } from './ask.ts';
import { runCalls } from './calls.ts';
import { type Ending, nextStep } from './next-step.ts';
import { replayedEnding } from './replayed.ts';
import { tracedAgent } from './telemetry.ts';
import { Thread } from './thread.ts';
import { type InputTask, Turn } from './turn.ts';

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

/** Answers an input, going on from whatever its log has. Throws if the turn must be taken up again later. */
export async function takeTurn(
  task: InputTask,
  input: TurnInput,
  app: App | undefined,
  context: ServiceContext,
): Promise<void> {
  if (input.ended) return endTurn(task, input, app, context);
  if (!app) throw new Error(`The app ${input.app} is not in this worker's config`);

  const cancellation = new AbortController();
  const stopListening = context.bus.listen('cancelled', sessionKey(input), ({ upToSeq }) => {
    if (input.seq <= upToSeq) cancellation.abort(new Error('The turn was cancelled.'));
  });
  try {
    const thread = new Thread(await Turn.open(task, input, app, context, cancellation), app);
    const ending = await tracedAgent(thread, () => converse(thread)).catch((error: unknown) =>
      thread.turn.rest(error),
    );
    await thread.turn.end(ending);
  } finally {
    stopListening();
  }
}

/** Ends a turn with no call to a model or a tool: as it ended before, if it is replayed, or else as failed. */
export async function endTurn(
  task: InputTask,
  input: TurnInput,
  app: App | undefined,
  context: ServiceContext,
): Promise<void> {
  // A replayed input without an outcome belongs to a session that was deleted.
  if (input.ended && !input.ended.outcome) return;
  const turn = await Turn.open(task, input, app ?? unknownApp(input.app), context, new AbortController());
  const cause = task.fact.error ?? 'Every attempt crashed';
  await turn.end(
    input.ended?.outcome
      ? replayedEnding(turn, input.ended.outcome)
      : { status: 'failed', text: turn.app.fallbackReply, error: 'attempts_exhausted', cause },
  );
}
