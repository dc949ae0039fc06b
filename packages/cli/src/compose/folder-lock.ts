import { once } from 'node:events';
import { mkdir, realpath, rm } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { keyOf } from '@recado/contracts';
import { StartupError, type Stop } from '@recado/platform/lifecycle';
import { messageOf } from '@recado/text';

/**
 * Creates the folder and keeps other processes out of it. The lock is a listening socket named after the
 * folder, which the system frees the moment its process dies. A lock file would have to be waited out.
 */
export async function lockFolder(folder: string): Promise<Stop> {
  await mkdir(folder, { recursive: true }).catch((error: unknown) => {
    throw new StartupError(`Cannot use RECADO_DATA_DIR: ${messageOf(error)}`);
  });
  const socket = await socketFor(`recado-${keyOf(await realpath(folder))}`);
  const lock = createServer((connection) => connection.destroy()).unref();
  await once(lock.listen(socket), 'listening').catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EADDRINUSE') throw error;
    throw new StartupError(
      `Another Recado is using ${folder}. Stop it, or set RECADO_DATA_DIR to another folder.`,
    );
  });
  return () => lock.close();
}

async function socketFor(name: string): Promise<string> {
  if (process.platform === 'linux') return `\0${name}`;
  if (process.platform === 'win32') return `\\\\.\\pipe\\${name}`;

  // On other systems a socket is a file that outlives its process, so remove it if nothing is listening.
  const file = join(tmpdir(), name);
  const probe = connect(file);
  await once(probe, 'connect').catch(() => rm(file, { force: true }));
  probe.destroy();
  return file;
}
