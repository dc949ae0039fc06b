// Imports every JSON file of a folder. Each must come out with all of its events and survive a second round trip,
// or be refused with what it seems to be.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { command, withRecado } from './harness.ts';

const [folder] = process.argv.slice(2);
assert(folder, 'Usage: jiti bench/import/samples.ts FOLDER');
const files = readdirSync(folder).filter((name) => name.endsWith('.json'));
assert(files.length > 0, `${folder} has no JSON files`);

const idsOf = (events: { id: string }[]): string[] => events.map(({ id }) => id);
const path = (user: string): string => `/v1/apps/shop/users/${user}`;

await withRecado(async (recado) => {
  const { api } = recado;
  for (const name of files) {
    const saved = JSON.parse(readFileSync(join(folder, name), 'utf8'));
    const events = Array.isArray(saved) ? saved : saved.events;
    const run = command(recado, 'import', '--app', 'shop', '--user', name, join(folder, name));
    assert.equal(await run.exited, events ? 0 : 1, run.stderr);
    console.log((run.stdout + run.stderr).trim());
    if (!events) {
      assert.match(run.stderr, /It seems to be an? (?!object)/);
      continue;
    }

    assert.equal((await api.request('POST', `${path(name)}/memory`, saved)).status, 202);
    await api.settled();
    const { sessions } = await api.get(`${path(name)}/export`);
    assert.equal(sessions.length, 1);
    assert.deepEqual(idsOf(sessions[0].events), idsOf(events));
    assert.doesNotMatch(
      JSON.stringify(sessions),
      /"(function_call|function_response|invocation_id|state_delta)"/,
    );

    await api.request('POST', `${path(`${name}-copy`)}/memory`, { sessions });
    assert.equal((await api.settled()).deadLetters, 0);
    assert.deepEqual((await api.get(`${path(`${name}-copy`)}/export`)).sessions, [
      { ...sessions[0], userId: `${name}-copy` },
    ]);
  }
});
