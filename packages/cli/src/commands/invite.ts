import type { Role } from '@recado/contracts';
import { StartupError } from '@recado/platform';
import { adminClient, apiUrl } from '../client.ts';
import { readSettings, type Settings } from '../config/settings.ts';
import { printable } from '../terminal/text.ts';

interface Options {
  role: Role;
  app?: string[];
  email?: string;
  id?: string;
  dashboard?: string;
}

/** Only the link goes to stdout, so that a script can pass it on. */
export async function invite(
  name: string,
  { role, app: apps, email, id = name, dashboard }: Options,
): Promise<void> {
  if (role !== 'admin' && !apps)
    throw new StartupError(`The role "${role}" needs its apps. Name them with --app.`);
  const base = dashboard ?? dashboardUrl(readSettings(process.env));
  if (!/^https?:\/\//.test(base)) throw new StartupError('--dashboard must start with http:// or https://.');

  const { staff } = adminClient();
  const earlier = (await staff.list()).find((member) => member.id === id);
  const { token } = await staff.invite(id, { name, role, apps, email: email ?? earlier?.email });
  console.log(`${base.replace(/\/$/, '')}/#/sign-in?token=${token}`);
  if (earlier)
    console.error(`${printable(id)} was on the staff already. Their earlier link and sign-ins have ended.`);
  console.error(`Whoever has this link is signed in as ${printable(name)}. It is shown only now.`);
}

function dashboardUrl(settings: Settings): string {
  const { DASHBOARD_PATH, DASHBOARD_PORT } = settings;
  const api = new URL(apiUrl(settings));
  return DASHBOARD_PATH ? api.origin + DASHBOARD_PATH : `${api.protocol}//${api.hostname}:${DASHBOARD_PORT}`;
}
