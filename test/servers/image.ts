// Runs the Dockerfile's steps without an engine. A folder stands in for the root of each stage, and this machine's
// Node for the base image's. Everything runs as the present user.
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { promisify } from 'node:util';

const linesOf = (file) =>
  readFileSync(file, 'utf8')
    .replaceAll('\\\n', '')
    .split('\n')
    .filter((line) => line && !line.startsWith('#'));

/** Gives the last stage. */
export async function buildImage({ context, dockerfile }, folder) {
  const ignored = linesOf(join(context, '.dockerignore'));
  const isSent = (path) =>
    !ignored.includes(relative(context, path)) && !ignored.includes(`**/${basename(path)}`);
  const stages = new Map();
  let stage = {};

  const steps = {
    FROM(base, _as, name = 'last') {
      const root = join(folder, name);
      const inside = (text) => text.replace(/(?<=^|[\s=])\/(app|data)\b/g, `${root}/$1`);
      stage = { base, root, inside, environment: {} };
      stages.set(name, stage);
    },
    ENV: (...pairs) =>
      Object.assign(stage.environment, Object.fromEntries(pairs.map((pair) => pair.split('=')))),
    WORKDIR(path) {
      stage.cwd = stage.inside(path);
      mkdirSync(stage.cwd, { recursive: true });
    },
    COPY(...words) {
      const [source, target] = words.slice(-2);
      const from = stages.get(/^--from=(.*)/.exec(words[0])?.[1]);
      const to = join(stage.cwd, target, target.endsWith('/') ? basename(source) : '');
      if (from) cpSync(from.inside(source), to, { recursive: true, verbatimSymlinks: true });
      else cpSync(join(context, source), to, { recursive: true, filter: isSent });
    },
    RUN(...words) {
      const script = stage.inside(words.join(' ')).replace('-o node -g node', '');
      const env = { ...process.env, ...stage.environment };
      return promisify(execFile)('sh', ['-c', script], { cwd: stage.cwd, env });
    },
    ENTRYPOINT: (...words) => Object.assign(stage, { entrypoint: JSON.parse(words.join(' ')) }),
    CMD: (...words) => Object.assign(stage, { command: JSON.parse(words.join(' ')) }),
    USER() {},
    EXPOSE() {},
  };
  for (const line of linesOf(join(context, dockerfile))) {
    const [step, ...words] = line.split(/\s+/);
    await steps[step](...words);
  }
  return stage;
}
