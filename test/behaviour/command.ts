import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { RecadoProcess } from '@recado/testing';

/** Runs the `recado` command against a deployment, in a folder that holds these files. */
export async function run({ api, folder, settings }, args, files = {}) {
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const command = new RecadoProcess(args, { ...settings, RECADO_URL: api.url }, { cwd: folder });
  const code = await command.exited;
  return { code, stdout: command.stdout, stderr: command.stderr };
}
