// What happens to a user's message before it is logged: the app's `beforeTurn` hook is asked, and voice notes are transcribed.
import {
  isNote,
  type JsonObject,
  marksOf,
  partsOf,
  type Screening,
  screened,
  type UserMessage,
} from '@recado/contracts';
import type { Caller, ServiceContext } from '@recado/platform';
import type { App } from '../../app.ts';
import type { Ending } from '../../events/outcome.ts';
import { withTranscripts } from '../../events/transcripts.ts';
import { isFollowUp } from '../../tools/handoff.ts';
import { beforeTurn, commitAssigned, type HookScope, stoppedBy } from '../middleware/hooks.ts';
import type { Cancellation } from '../state/cancellation.ts';
import type { InputTask } from '../state/commits.ts';
import { LiveState } from '../state/live-state.ts';
import { namesFor, type Turn } from '../state/turn.ts';
import { lacksTranscripts, publishTranscripts, transcribe } from './voice-notes.ts';

type Scope = HookScope & Pick<Turn, 'task' | 'context'>;

/** What screening needs of a turn, for the message that is about to open one. */
export const scopeBeforeTurn = (
  task: InputTask,
  message: UserMessage,
  app: App,
  context: ServiceContext,
  cancellation: Cancellation,
): Scope => ({
  task,
  app,
  context,
  log: task.log,
  names: namesFor(message),
  signal: AbortSignal.any([task.signal, cancellation.signal]),
  get cancelled() {
    return cancellation.signal.aborted;
  },
  throwIfStopped: () => task.signal.throwIfAborted(),
});

/** A message that ends before the hook is asked, as by a cancel, is kept from providers as if the hook had failed. */
export const unscreened = (message: UserMessage, { hooks }: App): UserMessage =>
  hooks.beforeTurn ? screened(message, { verdict: 'failed' }) : message;

/**
 * Returns the message as it is to be logged, with the hook's verdict and what the hook assigned. No provider sees a message
 * before the hook has, so a voice note is asked about before it is transcribed, and again with its words.
 * Throws if the turn should wait for the transcriber.
 */
export async function screen(
  scope: Scope,
  sent: UserMessage,
  state: JsonObject,
  caller: Caller,
): Promise<UserMessage> {
  const needsWords = lacksTranscripts(sent, scope.app);
  const ask = (message: UserMessage, transcriptPending: boolean): Promise<UserMessage> =>
    askHook(scope, new LiveState({ ...state, ...sent.stateDelta }), message, transcriptPending);

  let message = await ask(sent, needsWords);
  if (needsWords && hasPassed(message)) {
    const transcripts = await transcribe(scope, sent, caller);
    message = await ask({ ...message, transcripts }, false);
  }
  await publishTranscripts(scope, message);
  return message;
}

export const hasPassed = ({ screening }: UserMessage): boolean =>
  (screening?.verdict ?? 'passed') === 'passed';

async function askHook(
  scope: HookScope,
  state: LiveState,
  message: UserMessage,
  transcriptPending: boolean,
): Promise<UserMessage> {
  if (!scope.app.hooks.beforeTurn || scope.cancelled) return unscreened(message, scope.app);
  const { parts } = withTranscripts(message.parts, message.transcripts);
  const { screening, assigned } = await beforeTurn(scope, state, parts, transcriptPending);
  return screened({ ...message, assignedByHook: { ...message.assignedByHook, ...assigned } }, screening);
}

/** The turn's ending, if the hook has answered its message or failed on it. While a person has the session, it sends no reply. */
export async function answerByHook(turn: Turn): Promise<Ending | undefined> {
  if (turn.handedOff || turn.cancelled) return undefined;
  const screening = turn.screening ?? (await screenLogged(turn));
  if (!screening || screening.verdict === 'passed') return undefined;
  const ending: Ending = screening.reply
    ? { status: 'answered', text: screening.reply }
    : stoppedBy(turn, { message: screening.error ?? 'beforeTurn was not asked' });
  if (turn.screening) return ending;
  // The message was logged without this verdict, so the turn's last event has it.
  const refused = screening.verdict === 'answered' ? undefined : 'turn';
  return { ...ending, marks: { ...ending.marks, screening, refused } };
}

/** Asks about a message that is in the log without this turn's verdict, as in a retry. One that the model has acted on stands. */
async function screenLogged(turn: Turn): Promise<Screening | undefined> {
  const [message, ...later] = turn.events.filter((event) => partsOf(event).length > 0);
  if (!turn.app.hooks.beforeTurn || !message || later.length > 0) return undefined;
  if (marksOf(message).writer || isFollowUp(turn.events)) return undefined;
  const { screening, assigned } = await beforeTurn(
    turn,
    turn.state,
    partsOf(message).filter((part) => !isNote(part)),
    false,
  );
  await commitAssigned(turn, 'beforeTurn', assigned);
  return screening;
}
