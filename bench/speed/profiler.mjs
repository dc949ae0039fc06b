// Loaded into each service when PROFILE_DIR is set. Node 20 does not take --cpu-prof from NODE_OPTIONS.
import { mkdirSync, writeFileSync } from 'node:fs';
import { Session } from 'node:inspector';
import { join } from 'node:path';

const session = new Session();
session.connect();
session.post('Profiler.enable');
session.post('Profiler.start');

process.on('exit', () =>
  session.post('Profiler.stop', (_error, { profile }) => {
    const folder = process.env.PROFILE_DIR;
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${process.argv.at(-1)}.cpuprofile`), JSON.stringify(profile));
  }),
);
