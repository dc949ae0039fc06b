import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { waitForServer } from '@recado/platform';
import { EmbeddedPostgres } from '@recado/platform/database/pglite';
import { openPostgres } from '@recado/platform/database/postgres';
import { isPostgres } from '../compose/addresses.ts';
import { lockFolder } from '../compose/folder-lock.ts';
import { pgvectorFault } from '../compose/pgvector.ts';
import { readSettings } from '../config/settings.ts';
import { copyDatabase } from '../move/copy.ts';
import { counted } from '../terminal/text.ts';

export async function move({ to }: { to: string }): Promise<void> {
  if (!isPostgres(to)) throw new Error('--to must start with postgres:// or postgresql://.');
  const folder = resolve(readSettings(process.env).RECADO_DATA_DIR);
  if (!existsSync(join(folder, 'postgres')))
    throw new Error(`${folder} holds no data of "recado dev". Set RECADO_DATA_DIR to the folder that does.`);
  await lockFolder(folder);

  const target = await waitForServer('--to', async () => openPostgres(to));
  const fault = await waitForServer('--to', () => pgvectorFault(target));
  if (fault) throw new Error(fault);

  const source = await EmbeddedPostgres.open(join(folder, 'postgres'));
  const { tables, rows } = await copyDatabase(source.database(), target).finally(() =>
    Promise.all([source.close(), target.close()]),
  );
  console.log(
    `Copied ${counted(rows, 'row')} in ${counted(tables, 'table')}. Set DATABASE_URL to that URL, and run "recado serve all".\n` +
      `${folder} is as it was. Do not start it again, or work that was waiting is done twice.`,
  );
}
