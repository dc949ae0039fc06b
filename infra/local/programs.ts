// Finds the four server programs, and installs the missing ones into a cache folder. Nothing needs root.
import { execFile } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';

export type Programs = Record<'postgres' | 'initdb' | 'mysqld' | 'redis' | 'nats', string>;

const run = promisify(execFile);

/** Not in the home folder: under root, the databases run as `nobody`, who cannot read it. */
const CACHE = process.env.RECADO_SERVERS_DIR ?? join(tmpdir(), `recado-servers-${process.getuid?.() ?? 0}`);
const CONDA_PACKAGES = ['postgresql', 'pgvector', 'mysql-server', 'valkey-server'];

/** Throws, saying what to install, if a program cannot be had. */
export async function findPrograms(): Promise<Programs> {
  const [databases, nats] = await Promise.all([
    (await databasesOnPath()) ?? databasesFromConda(),
    onPath('nats-server') ?? natsFromDebian(),
  ]);
  return { ...databases, nats };
}

function onPath(name: string): string | undefined {
  const found = process.env.PATH?.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
  return found && realpathSync(found);
}

async function databasesOnPath(): Promise<Omit<Programs, 'nats'> | undefined> {
  const [postgres, mysqld, redis] = [
    onPath('postgres'),
    onPath('mysqld'),
    onPath('valkey-server') ?? onPath('redis-server'),
  ];
  if (!postgres || !mysqld || !redis) return undefined;
  const shared = await run(join(dirname(postgres), 'pg_config'), ['--sharedir']).catch(() => ({
    stdout: '',
  }));
  const hasVector = existsSync(join(shared.stdout.trim(), 'extension', 'vector.control'));
  return hasVector ? { postgres, initdb: join(dirname(postgres), 'initdb'), mysqld, redis } : undefined;
}

async function databasesFromConda(): Promise<Omit<Programs, 'nats'>> {
  const prefix = join(CACHE, 'conda');
  const installed = join(prefix, 'installed');
  if (!existsSync(installed)) {
    const conda = onPath('micromamba') ?? onPath('mamba') ?? onPath('conda');
    if (!conda)
      throw new Error(
        'Put Postgres with pgvector, MySQL and Redis on PATH, or install micromamba to fetch them.',
      );
    await rm(prefix, { recursive: true, force: true });
    await run(conda, [
      'create',
      '-y',
      '-q',
      '-p',
      prefix,
      '--override-channels',
      '-c',
      'conda-forge',
      ...CONDA_PACKAGES,
    ]);
    await writeFile(installed, '');
  }
  const bin = (name: string): string => join(prefix, 'bin', name);
  return {
    postgres: bin('postgres'),
    initdb: bin('initdb'),
    mysqld: bin('mysqld'),
    redis: bin('valkey-server'),
  };
}

async function natsFromDebian(): Promise<string> {
  const program = join(CACHE, 'nats-server');
  if (existsSync(program)) return program;
  if (!onPath('apt-get')) throw new Error('Put nats-server on PATH.');

  await mkdir(CACHE, { recursive: true });
  const cwd = await mkdtemp(join(CACHE, 'apt-'));
  try {
    await mkdir(join(cwd, 'partial'));
    const ownLists = ['-o', `Dir::State::Lists=${cwd}`, '-o', `Dir::Cache=${cwd}`];
    // One unreachable source fails the update, though the others may have the package.
    await run('apt-get', [...ownLists, 'update']).catch(() => {});
    await run('apt-get', [...ownLists, 'download', 'nats-server'], { cwd });
    const archive = (await readdir(cwd)).find((name) => name.endsWith('.deb')) ?? '';
    await run('dpkg-deb', ['-x', archive, 'files'], { cwd });
    await rename(join(cwd, 'files/usr/sbin/nats-server'), program);
    return program;
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}
