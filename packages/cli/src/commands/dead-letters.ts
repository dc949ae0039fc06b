import type { Operator } from '@recado/platform';
import { adminClient } from '../client.ts';
import { counted, tabbed } from '../terminal/text.ts';

type Listed = Awaited<ReturnType<Operator['deadLetters']>>;

const PATH = '/v1/admin/dead-letters';
const MAX_LISTED = 1_000;

export async function listDeadLetters(): Promise<void> {
  const { deadLetters, silent } = await adminClient().http.get<Listed>(`${PATH}?limit=${MAX_LISTED}`);

  for (const { id, diedAt, service, type, session, error, app, user, messageId } of deadLetters)
    console.log(tabbed([id, diedAt, service, type, session, error, app, user, messageId]));
  if (deadLetters.length === MAX_LISTED) console.error(`These are the newest ${MAX_LISTED}.`);
  if (deadLetters.length === 0 && silent.length === 0) console.log('There are no dead letters.');
  reportFaults(unansweredErrors(silent));
}

const ACTS = {
  retry: { field: 'retried', report: 'Retrying', kind: 'dead letter' },
  dismiss: { field: 'dismissed', report: 'Dismissed', kind: 'dead letter of a reply or an event' },
} as const;

export async function actOnDeadLetters(
  act: keyof typeof ACTS,
  ids: string[],
  { all }: { all?: true },
): Promise<void> {
  if (all ? ids.length > 0 : ids.length === 0) throw new Error(`Give the ids to ${act}, or else --all.`);
  const { field, report, kind } = ACTS[act];
  const answer = await adminClient().http.json<Record<typeof field | 'silent', string[]>>(
    'POST',
    `${PATH}/${act}`,
    all ? { all } : { ids },
  );

  console.log(`${report} ${counted(answer[field].length, 'dead letter')}.`);
  const unknown = ids.filter((id) => !answer[field].includes(id));
  reportFaults([
    ...unknown.map((id) => `No ${kind} was found with the id ${id}.`),
    ...unansweredErrors(answer.silent),
  ]);
}

const unansweredErrors = (services: string[]): string[] =>
  services.map((service) => `The ${service} service did not answer, so its dead letters were left out.`);

/** Sets the exit code and does not throw, since exiting at once could cut off a long list that a pipe is still reading. */
function reportFaults(faults: string[]): void {
  for (const fault of faults) console.error(`recado: ${fault}`);
  if (faults.length > 0) process.exitCode = 1;
}
