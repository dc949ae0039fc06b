// Makes the database that every new data folder starts as. Postgres's initdb takes seconds and most of a gigabyte.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';

const archive = new URL('../dist/empty-postgres.tgz', import.meta.url);
const stamp = new URL('../dist/empty-postgres.version', import.meta.url);
const { dependencies } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
const version = dependencies['@electric-sql/pglite'];

if (!existsSync(archive) || !existsSync(stamp) || readFileSync(stamp, 'utf8') !== version) {
  // Optimising code that runs once would double the time.
  setFlagsFromString('--liftoff-only');
  const { PGlite } = await import('@electric-sql/pglite');
  const postgres = await PGlite.create();
  await postgres.exec('checkpoint');
  writeFileSync(archive, Buffer.from(await (await postgres.dumpDataDir('gzip')).arrayBuffer()));
  writeFileSync(stamp, version);
  await postgres.close();
}
