// Makes the databases that others start as: an empty one for each new data folder, and a migrated one for tests.
// Postgres's initdb takes seconds and most of a gigabyte.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';

const { dependencies } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));

/** Each is made again only if its sources have changed. `migrationFiles` are paths. */
export async function makeArchives(migrationFiles) {
  await makeArchive('empty', [dependencies['@electric-sql/pglite']], emptyPostgres);
  await makeArchive(
    'migrated',
    [JSON.stringify(dependencies), ...migrationFiles.map((file) => readFileSync(file, 'utf8'))],
    async () => (await import('../dist/migrate-postgres.js')).migratedPostgres(),
  );
}

async function makeArchive(name, sources, open) {
  const archive = new URL(`../dist/${name}-postgres.tgz`, import.meta.url);
  const stamp = new URL(`../dist/${name}-postgres.version`, import.meta.url);
  const version = createHash('sha256').update(sources.join()).digest('hex');
  if (existsSync(archive) && existsSync(stamp) && readFileSync(stamp, 'utf8') === version) return;

  // Optimising code that runs once would double the time.
  setFlagsFromString('--liftoff-only');
  const postgres = await open();
  await postgres.exec('checkpoint');
  writeFileSync(archive, Buffer.from(await (await postgres.dumpDataDir('gzip')).arrayBuffer()));
  writeFileSync(stamp, version);
  await postgres.close();
}

async function emptyPostgres() {
  const { PGlite } = await import('@electric-sql/pglite');
  const postgres = await PGlite.create();
  // Nothing creates another database, and the templates for that are two thirds of the files.
  for (const template of ['template0', 'template1']) {
    await postgres.exec(`alter database ${template} is_template false`);
    await postgres.exec(`drop database ${template}`);
  }
  return postgres;
}
