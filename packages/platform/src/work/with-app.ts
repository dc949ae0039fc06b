// What it means to a task that its app is not to be had.
import { problem, Refusal } from '@recado/contracts';
import { AppFault, type PreparedApps } from '../apps/prepared.ts';
import type { ServiceContext } from './definition.ts';
import { appPart } from './outages.ts';
import { RetryLater } from './settle.ts';

const INGEST_IS_AWAY_MS = 1_000;
const AFTER_FAULT_MS = 5_000;

/** For a task that asks ingest about an app. */
export function waitForIngest(error: unknown): never {
  throw error instanceof Refusal ? new RetryLater('Ingest does not answer', INGEST_IS_AWAY_MS) : error;
}

/** Runs a task's work with its app. While the app cannot be prepared, the task waits and the status says why. */
export async function withApp<App>(
  prepared: PreparedApps<App>,
  { app: name, appVersion }: { app: string; appVersion?: number },
  { problems }: Pick<ServiceContext, 'problems'>,
  work: (app: App | undefined) => Promise<void>,
): Promise<void> {
  let hasBegun = false;
  try {
    await prepared.use(name, appVersion, (app) => {
      hasBegun = true;
      problems.delete(appPart(name));
      return work(app);
    });
  } catch (error) {
    if (hasBegun) throw error;
    if (!(error instanceof AppFault)) waitForIngest(error);
    const detail = `The app "${name}" cannot run, so its work waits: ${error.message}`;
    if (problems.get(appPart(name))?.detail !== detail)
      problems.set(appPart(name), problem('app', detail, Date.now()));
    throw new RetryLater(detail, AFTER_FAULT_MS);
  }
}
