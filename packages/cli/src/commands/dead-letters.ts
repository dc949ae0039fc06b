import type { Operator } from '@recado/platform';
import { tabbed } from '../terminal/render.ts';
import { adminClient } from './client.ts';
import { counted } from './each-file.ts';

type Listed = Awaited<ReturnType<Operator['deadLetters']>>;
type Retried = Awaited<ReturnType<Operator['retry']>>;

const PATH = '/v1/admin/dead-letters';
const MAX_LISTED = 1_000;

export async function listDeadLetters(): Promise<void> {
  const { deadLetters, silent } = await adminClient().json<Listed>('GET', `${PATH}?limit=${MAX_LISTED}`);

  for (const { id, diedAt, service, type, session, error, app, user, messageId } of deadLetters)
    console.log(tabbed([id, diedAt, service, type, session, error, app, user, messageId]));
  if (deadLetters.length === MAX_LISTED) console.error(`These are the newest ${MAX_LISTED}.`);
  if (deadLetters.length === 0 && silent.length === 0) console.log('There are no dead letters.');
  failOn(unansweredErrors(silent));
}

export async function retryDeadLetters(ids: string[], { all }: { all?: true }): Promise<void> {
  if (all ? ids.length > 0 : ids.length === 0) throw new Error('Give the ids to retry, or else --all.');
  const { retried, silent } = await adminClient().json<Retried>(
    'POST',
    `${PATH}/retry`,
    all ? { all } : { ids },
  );

  console.log(`Retrying ${counted(retried.length, 'dead letter')}.`);
  const unknown = ids.filter((id) => !retried.includes(id));
  failOn([
    ...unknown.map((id) => `No dead letter was found with the id ${id}.`),
    ...unansweredErrors(silent),
  ]);
}

const unansweredErrors = (services: string[]): string[] =>
  services.map((service) => `The ${service} service did not answer, so its dead letters were left out.`);

/** Sets the exit code and does not throw, since exiting at once could cut off a long list that a pipe is still reading. */
function failOn(faults: string[]): void {
  for (const fault of faults) console.error(`recado: ${fault}`);
  if (faults.length > 0) process.exitCode = 1;
}
