// A message's voice notes are transcribed before it is logged. Each transcript is committed to the input, so none is made twice.
import { BUDGET_SPENT, isLocal, type Transcript, type UserMessage } from '@recado/contracts';
import { ModelError, type Transcriber, TranscriberBusy } from '@recado/models';
import { type Caller, type Dependency, Outage, RetryLater } from '@recado/platform';
import { clean, cut } from '@recado/text';
import type { App } from '../../app.ts';
import { isVoiceNote } from '../../events/transcripts.ts';
import { bareType } from '../../prompt/parts.ts';
import { withTimeout } from '../middleware/deadline.ts';
import { retryOrGiveUp } from '../model/outages.ts';
import type { Turn } from '../state/turn.ts';

/** The largest voice note whose base64 still fits in a request to Gemini. */
const MAX_MIB = 14;
const MAX_VOICE_NOTES = 10;
const MAX_TRANSCRIPT_CHARS = 100_000;
const ERROR_CHARS = 500;
/** A turn waits far less for a transcriber than for its model, because it can go on without the transcript. */
const MAX_OUTAGE_SECONDS = 15;
const BUSY_MS = 1_000;

type TurnParts = Pick<Turn, 'task' | 'app' | 'context' | 'signal' | 'throwIfStopped'>;

export const lacksTranscripts = ({ parts, transcripts = [] }: UserMessage, { transcriber }: App): boolean =>
  transcriber !== undefined && transcripts.length < parts.filter(isVoiceNote).length;

/** Returns the message's transcripts, or after a cancel those that it has so far. Throws if the turn should wait and retry. */
export async function transcribe(
  turn: TurnParts,
  message: UserMessage,
  caller: Caller,
): Promise<Transcript[]> {
  const transcripts = [...(message.transcripts ?? [])];
  try {
    for (const { inlineData } of message.parts.filter(isVoiceNote).slice(transcripts.length)) {
      turn.signal.throwIfAborted();
      const bytes = Buffer.from(inlineData?.data ?? '', 'base64');
      const mimeType =
        bytes.toString('latin1', 0, 4) === 'OggS' ? 'audio/ogg' : bareType(inlineData?.mimeType ?? '');
      transcripts.push(await transcribeOne(turn, { mimeType, bytes, place: transcripts.length }, caller));
      await turn.task.amend({ ...message, transcripts });
    }
  } catch (error) {
    turn.throwIfStopped();
    if (!turn.signal.aborted) throw error;
  }
  return transcripts;
}

/** Ingest keeps the transcripts for a replay. They are sent only after the hook's verdict, which may be to forget them. */
export async function publishTranscripts({ task }: TurnParts, message: UserMessage): Promise<void> {
  const { app, user, session, generation, messageId, seq, transcripts = [] } = message;
  if (transcripts.length === 0) return;
  await task.commit((tx) =>
    tx.publish('message.transcribed', { app, user, session, generation, messageId, seq, transcripts }),
  );
}

async function transcribeOne(
  { task, app, context, signal }: TurnParts,
  { place, ...audio }: { mimeType: string; bytes: Buffer; place: number },
  { waitedMs, skipsPause }: Caller,
): Promise<Transcript> {
  const transcriber = app.transcriber as Transcriber;
  const { name: model, timeoutSeconds = app.modelTimeoutSeconds } = transcriber;
  const patienceSeconds = Math.min(MAX_OUTAGE_SECONDS, app.patienceSeconds);
  const startedAt = Date.now() - (waitedMs ?? 0);

  if (!isLocal(model) && (await context.spending.isOverBudget(app.name)))
    return { model, error: BUDGET_SPENT };

  async function call(): Promise<unknown> {
    if (place >= MAX_VOICE_NOTES)
      throw new ModelError('rejected', `A message had over ${MAX_VOICE_NOTES} voice notes`);
    if (audio.bytes.length > MAX_MIB * 2 ** 20)
      throw new ModelError('rejected', `A voice note was over ${MAX_MIB} MiB`);
    const late = (): Error => new ModelError('unavailable', `It took over ${timeoutSeconds} s`);
    const { language } = app.transcription ?? {};
    return withTimeout(signal, timeoutSeconds * 1000, late, (inner) =>
      transcriber.transcribe(
        { ...audio, language },
        inner,
        context.spending.meter(app.name, 'transcription', model),
      ),
    );
  }

  try {
    // After the longest wait, one last call is made even while the outage pauses other calls.
    const caller = { waitedMs, skipsPause: skipsPause || (waitedMs ?? 0) >= patienceSeconds * 1000 };
    const text = (await context.outages.call(asDependency(transcriber, signal), caller, call)) as string;
    return { model, text: cut(clean(text).trim(), MAX_TRANSCRIPT_CHARS) };
  } catch (thrown) {
    signal.throwIfAborted();
    if (thrown instanceof TranscriberBusy) throw new RetryLater(thrown.message, BUSY_MS);
    const err =
      thrown instanceof Outage ? retryOrGiveUp(thrown, Date.now() - startedAt, { patienceSeconds }) : thrown;
    if (!(err instanceof ModelError)) throw err;
    task.log.warn({ err }, 'the turn goes on without the words of a voice note');
    return { model, error: cut(err.message, ERROR_CHARS) };
  }
}

/** A single rejected voice note shows as a problem until the next success, because nothing else would report it. */
const asDependency = ({ name, credential }: Transcriber, signal: AbortSignal): Dependency => ({
  kind: 'model',
  name: `${name} (transcription)`,
  credential,
  diagnose(error) {
    if (signal.aborted || !(error instanceof ModelError)) return undefined;
    return error.fault === 'rejected' || error.fault === 'denied' ? 'broken' : error;
  },
});
