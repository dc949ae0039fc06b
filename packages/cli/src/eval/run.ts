// Plays the selected turns, and stops early if the model is down.
import { type App, compare, hadNoModel, type Picked, play, type Selection, toListed } from '@recado/agent';
import type { Log } from '@recado/platform';
import { messageOf } from '@recado/text';
import { progressBar } from '../terminal/progress.ts';
import { buildReport, type Report, type TurnReport } from './report.ts';

/** After this many turns in a row with no answer from the model, it is taken to be down. */
const MAX_TURNS_WITHOUT_MODEL = 3;

/** Plays one turn. */
type Play = (signal: AbortSignal) => Promise<TurnReport>;

/** After Ctrl-C it still reports the turns that were played. */
export async function playAll(
  plays: Play[],
  leftOut: Selection['leftOut'],
  concurrency: number,
): Promise<Report> {
  const stopper = new AbortController();
  const interrupt = (): void => stopper.abort('It was interrupted.');
  process.once('SIGINT', interrupt);
  const bar = progressBar('turns', plays.length);
  const queue = plays.entries();
  const turns: TurnReport[] = [];
  let withoutModel = 0;

  async function work(): Promise<void> {
    for (const [place, playTurn] of queue) {
      if (stopper.signal.aborted) return;
      const turn = await playTurn(stopper.signal);
      turns[place] = turn;
      bar.increment();
      withoutModel = hadNoModel(turn.played) ? withoutModel + 1 : 0;
      if (withoutModel === MAX_TURNS_WITHOUT_MODEL)
        stopper.abort(`The model does not answer: ${turn.played.cause}`);
    }
  }

  const workers = Array.from({ length: concurrency }, work);
  await Promise.all(
    workers.map((worker) => worker.catch((error: unknown) => stopper.abort(messageOf(error)))),
  );
  bar.stop();
  process.off('SIGINT', interrupt);
  const played = turns.filter(Boolean);
  const unreached = plays.length - played.length;
  return buildReport(played, { ...leftOut, unreached }, stopper.signal.reason);
}

interface Setting {
  app: App;
  states: Selection['states'];
  runsHooks?: boolean;
  log: Log;
  warn(text: string): void;
}

/** Plays a turn in this process. */
export async function playHere(
  picked: Picked,
  { app, states, ...options }: Setting,
  signal: AbortSignal,
): Promise<TurnReport> {
  const { turn } = picked;
  try {
    const { eventId: _, ...listed } = toListed(picked);
    const played = await play(turn, app, { ...options, state: states.before(turn), signal });
    return { app: app.name, ...listed, ...compare(turn, played) };
  } catch (cause) {
    throw new Error(`Turn ${turn.number} of the session "${turn.session.id}" cannot be played`, { cause });
  }
}
