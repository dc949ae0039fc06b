import { marksOf, sessionKey, type TurnInput } from '@recado/contracts';
import type { ServiceContext } from '@recado/platform';
import { type App, withoutModel } from '../app.ts';
import type { Ending } from '../events/outcome.ts';
import { unrunApproval } from '../waits/approvals.ts';
import { runCalls } from './calls/run.ts';
import { end } from './end.ts';
import { mergeBurst } from './messages/bursts.ts';
import { answerByHook, scopeBeforeTurn, screen, unscreened } from './messages/screening.ts';
import { skipTrigger } from './messages/triggers.ts';
import { tracedAgent } from './middleware/telemetry.ts';
import { askModel } from './model/ask.ts';
import { stopAtBudget } from './model/budget.ts';
import { nextStep } from './next-step.ts';
import { replayedEnding } from './replayed.ts';
import { Cancellation } from './state/cancellation.ts';
import type { InputTask } from './state/commits.ts';
import { Thread } from './state/thread.ts';
import { Turn } from './state/turn.ts';

/** The main loop, of an app and of each sub-agent that it calls. Every step is committed before the next one starts. */
export async function converse(thread: Thread): Promise<Ending> {
  for (;;) {
    const step = nextStep(thread.progress, thread.agent, thread.turn.app.handoffReply);
    switch (step.kind) {
      case 'ask': {
        await mergeBurst(thread);
        const reply = (await stopAtBudget(thread)) ?? (await askModel(thread, step.wrapUp));
        if ('calls' in reply) await thread.turn.append(reply.calls);
        else if (!reply.answer || !(await mergeBurst(thread, reply.answer))) return reply;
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

/** Answers an input, resuming from whatever is already logged. Throws if the turn must be retried later. */
export async function takeTurn(
  task: InputTask,
  input: TurnInput,
  app: App,
  context: ServiceContext,
): Promise<void> {
  const cancellation = new Cancellation(input.seq);
  const stopListening = context.bus.listen('cancelled', sessionKey(input), ({ upToSeq }) =>
    cancellation.reach(upToSeq),
  );
  try {
    const turn = await Turn.open(task, input, app, context, cancellation, (message, state, session) => {
      cancellation.reach(session?.cancelledUpTo ?? 0);
      return screen(scopeBeforeTurn(task, message, app, context, cancellation), message, state, task);
    });
    const thread = new Thread(turn, app);
    const ending = await tracedAgent(
      thread,
      async () =>
        failIfToolCrashed(turn) ??
        (await answerByHook(turn)) ??
        (await skipTrigger(turn)) ??
        converse(thread),
    ).catch((error: unknown) => turn.retryLater(error));
    await end(turn, failIfApprovedCallDidNotRun(turn, ending));
  } finally {
    stopListening();
  }
}

/** Fails the turn if the worker died again while one of its tools ran in quarantine, since that tool is the cause. */
function failIfToolCrashed({ events, task, log, app }: Turn): Ending | undefined {
  const { tool, attempts } = events.slice(-1).map(marksOf)[0]?.triedAlone ?? {};
  if (!attempts || !task.mayHaveCrashed || task.fact.attempts <= attempts) return undefined;
  log.error({ tool }, 'this tool kills its worker, so its turn fails');
  return {
    status: 'failed',
    text: app.fallbackReply,
    error: 'tool_crashed',
    cause: `The tool ${tool} kills its worker`,
  };
}

/** The model's words still go to the user. The outcome tells whoever approved the call that the approval had no effect. */
function failIfApprovedCallDidNotRun({ input, sinceInput, log }: Turn, ending: Ending): Ending {
  const unrun = unrunApproval(input, sinceInput);
  if (!unrun) return ending;
  log.error(unrun, 'an approved call was not run');
  if (ending.status !== 'answered') return ending;
  return {
    ...ending,
    status: 'failed',
    error: unrun.error,
    cause: `The approved call of ${unrun.tool} was not run`,
  };
}

/** Ends a turn without a model or a tool: for a person's reply, a STOP, a replayed input, one that is out of attempts, or as `ending` says. */
export async function endTurn(
  task: InputTask,
  input: TurnInput,
  app: App | undefined,
  context: ServiceContext,
  ending?: Ending,
): Promise<void> {
  // A replayed input without an outcome belongs to a session that was deleted.
  if (input.ended && !input.ended.outcome) return;
  const turn = await Turn.open(
    task,
    input,
    app ?? withoutModel(input.app),
    context,
    new Cancellation(input.seq),
    async (message) => (app && !message.ended && !message.consent ? unscreened(message, app) : message),
  );
  if (ending) return end(turn, ending);
  if (input.kind === 'reply') return end(turn, { status: 'answered', saidBefore: input.text });
  if (input.ended?.outcome) return end(turn, replayedEnding(turn, input.ended.outcome));
  if (input.kind === 'message' && input.consent)
    return end(turn, {
      status: 'answered',
      text: input.consent === 'unchanged' ? undefined : turn.app[input.consent],
    });
  const cause = task.fact.error ?? 'Every attempt crashed';
  return end(turn, { status: 'failed', text: turn.app.fallbackReply, error: 'attempts_exhausted', cause });
}
