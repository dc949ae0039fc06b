import pTimeout from 'p-timeout';
import { loadConfig } from '../config/load.ts';
import { readSettings } from '../config/settings.ts';
import { withAdvice } from '../doctor/advice.ts';
import { channelChecks, eventChecks } from '../doctor/channels.ts';
import { CHECK_TIMEOUT_MS, type Check } from '../doctor/check.ts';
import { modelChecks } from '../doctor/models.ts';
import { serverChecks } from '../doctor/servers.ts';
import { transcriberChecks } from '../doctor/transcribers.ts';

/** Runs every check at once, and prints a line for each. It changes nothing, and sends nothing to any user. */
export async function doctor(): Promise<never> {
  const settings = readSettings(process.env);
  const servers = await orFailingCheck('the servers', async () => serverChecks(settings));
  const configChecks = await orFailingCheck('the config', async () => {
    const config = await loadConfig(settings.RECADO_CONFIG);
    return [
      ...modelChecks(config, settings),
      ...transcriberChecks(config, settings),
      ...channelChecks(config),
      ...eventChecks(config),
    ];
  });
  if (servers.length === 0) console.log('No server is set, as "recado dev" needs none.');

  const running = [...servers, ...configChecks].map(({ subject, run }) => ({
    subject,
    faults: runCheck(run),
  }));
  let isWell = true;
  for (const { subject, faults } of running) {
    const found = await faults;
    isWell &&= found.length === 0;
    console.log(found.length === 0 ? `ok    ${subject}` : `FIX   ${subject}: ${found.join(' ')}`);
  }
  process.exit(isWell ? 0 : 1);
}

const orFailingCheck = (subject: string, checks: () => Promise<Check[]>): Promise<Check[]> =>
  checks().catch((error: unknown) => [{ subject, run: () => Promise.reject(error) }]);

/** The timeout is long, since a local model may first have to be downloaded. */
const runCheck = (run: Check['run']): Promise<string[]> =>
  pTimeout(run(), { milliseconds: 6 * CHECK_TIMEOUT_MS, message: 'It did not answer in time' }).catch(
    (error: unknown) => [withAdvice(error)],
  );
