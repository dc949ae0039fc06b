import pTimeout from 'p-timeout';
import { loadConfig } from '../config/load.ts';
import { readSettings } from '../config/settings.ts';
import { channelTrials } from '../doctor/channels.ts';
import { modelTrials } from '../doctor/models.ts';
import { explained } from '../doctor/remedies.ts';
import { serverTrials } from '../doctor/servers.ts';
import { transcriberTrials } from '../doctor/transcribers.ts';
import { TRIAL_MS, type Trial } from '../doctor/trial.ts';

/** Tries everything at once, and prints a line for each. It changes nothing, and sends no user anything. */
export async function doctor(): Promise<never> {
  const settings = readSettings(process.env);
  const servers = await orItsFailure('the servers', async () => serverTrials(settings));
  const configTrials = await orItsFailure('the config', async () => {
    const config = await loadConfig(settings.RECADO_CONFIG);
    return [
      ...modelTrials(config, settings),
      ...transcriberTrials(config, settings),
      ...channelTrials(config),
    ];
  });
  if (servers.length === 0) console.log('No server is set, as "recado dev" needs none.');

  const running = [...servers, ...configTrials].map(({ subject, run }) => ({
    subject,
    faults: faultsOf(run),
  }));
  let isWell = true;
  for (const { subject, faults } of running) {
    const found = await faults;
    isWell &&= found.length === 0;
    console.log(found.length === 0 ? `ok    ${subject}` : `FIX   ${subject}: ${found.join(' ')}`);
  }
  process.exit(isWell ? 0 : 1);
}

const orItsFailure = (subject: string, trials: () => Promise<Trial[]>): Promise<Trial[]> =>
  trials().catch((error: unknown) => [{ subject, run: () => Promise.reject(error) }]);

/** A local model may first have to be downloaded. */
const faultsOf = (run: Trial['run']): Promise<string[]> =>
  pTimeout(run(), { milliseconds: 6 * TRIAL_MS, message: 'It did not answer in time' }).catch(
    (error: unknown) => [explained(error)],
  );
