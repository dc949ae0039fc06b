// What a release stored, and left half done, opens whole in the present code and goes on working.
import { describe, expect, test } from 'vitest';
import { erasure, sessionDeletion } from './cases/deletion.ts';
import { failures } from './cases/failures.ts';
import { handoffs } from './cases/handoffs.ts';
import { memory, profiles } from './cases/memory.ts';
import { replay } from './cases/replay.ts';
import { reports } from './cases/reports.ts';
import { sessions } from './cases/sessions.ts';
import { tokens } from './cases/tokens.ts';
import { inTransit, unfinished, unfinishedInputs } from './cases/unfinished.ts';
import { waits } from './cases/waits.ts';
import { whatsApp } from './cases/whatsapp.ts';
import { canRun, useUpgrade } from './upgrade.ts';

export function upgradeSuite(mode, ...releases) {
  const versions = releases.map(({ version }) => version).join(' through ');
  describe.runIf(canRun(mode))(`from ${versions}, ${mode}`, () => {
    const upgrade = useUpgrade(mode, releases);

    test('sessions, messages, exports, profiles and search hits read the same as before', () => {
      for (const [name, before] of Object.entries(upgrade.before))
        expect.soft(upgrade.after[name], name).toEqual(before);
    });

    unfinished(upgrade);
    if (mode === 'real servers') inTransit(upgrade);
    sessions(upgrade);
    handoffs(upgrade);
    memory(upgrade);
    // Separate workers that are upgraded as they are do not run the reports service.
    if (mode !== 'real servers') reports(upgrade);
    if (upgrade.format > 1) {
      unfinishedInputs(upgrade);
      profiles(upgrade);
      waits(upgrade);
      // Before `failures`, whose `recado retry` would retry this case's failed message too.
      tokens(upgrade);
    }
    failures(upgrade);
    if (upgrade.format > 1) whatsApp(upgrade);
    erasure(upgrade);
    if (upgrade.format > 1 && mode !== 'embedded') sessionDeletion(upgrade);

    test('the status has no problem', async () => {
      await expect
        .poll(() => upgrade.api.settled(), { timeout: 30_000 })
        .toMatchObject({ deadLetters: 0, problems: [], vectors: { fallback: 0 } });
    });

    replay(upgrade);
  });
}
