import type { ServiceName } from '@recado/contracts';
import { adminClient } from '../client.ts';
import { progressBar } from '../terminal/progress.ts';
import { counted } from '../terminal/text.ts';
import { timeOf } from './time.ts';

interface Page {
  count: number;
  next?: string;
}

interface Options {
  all?: true;
  since?: string;
  session?: string;
  app?: string;
  user?: string;
  dryRun?: true;
}

export async function replay(
  service: ServiceName,
  { all, since, session, app, user, dryRun }: Options,
): Promise<void> {
  if ([all, since, session].filter((choice) => choice !== undefined).length !== 1)
    throw new Error('Give exactly one of --all, --since and --session.');
  if ((app ?? user) !== undefined && [session, app, user].includes(undefined))
    throw new Error('Give --app and --user together, and with --session.');
  const filter = {
    service,
    all,
    session,
    app,
    user,
    since: since === undefined ? undefined : timeOf(since, Date.now()),
  };
  const { http } = adminClient();
  const ask = (more: object): Promise<Page> => http.json('POST', '/v1/admin/replay', { ...filter, ...more });

  const { count: total } = await ask({ dryRun: true });
  if (dryRun) return console.log(`Would replay ${counted(total, 'record')} to ${service}.`);

  const bar = progressBar(service, total);
  let [sent, cursor]: [number, string?] = [0];
  try {
    do {
      const { count, next } = await ask({ cursor });
      [sent, cursor] = [sent + count, next];
      bar.update(sent);
    } while (cursor);
  } finally {
    bar.stop();
  }
  console.log(
    `Replayed ${counted(sent, 'record')} to ${service}. It is done when GET /v1/status shows no backlog.`,
  );
}
