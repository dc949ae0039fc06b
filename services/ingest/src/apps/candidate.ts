// Makes a version of the settings that someone has sent, and checks that it can run. Nothing here writes.
import { canonicalJson, type JsonObject, type Person, Refusal, type StoredVersion } from '@recado/contracts';
import { fillIn, type ServiceContext, type Templates, takeOut, unknownPaths } from '@recado/platform';
import { messageOf } from '@recado/text';
import type { OpenChannels } from '../channels/open.ts';

const MAX_SETTINGS_KIB = 256;
/** A service that takes longer to answer is not waited for. */
const CHECK_MS = 3_000;

export type AppsContext = ServiceContext & { channels: OpenChannels };

/** Who makes a change. A key counts as an admin. */
export type Editor = Pick<Person, 'name' | 'role'>;

export interface Given {
  template: string;
  settings: JsonObject;
}

const invalid = (detail: string): Refusal => new Refusal('invalid-request', `${detail.replace(/\.$/, '')}.`);

/** A version's settings with its secrets. They must not leave the process. */
export const wholeSettings = (
  templates: Templates,
  app: string,
  { settings, secrets }: StoredVersion,
): JsonObject => fillIn(settings, templates.keys.open(app, secrets));

export function isSameVersion(
  templates: Templates,
  app: string,
  a: StoredVersion,
  b: StoredVersion,
): boolean {
  const content = (one: StoredVersion): string => canonicalJson(wholeSettings(templates, app, one));
  return a.template === b.template && content(a) === content(b);
}

/** A secret that is left out is kept from `base`, and so is whatever the editor may not change. */
export function toCandidate(
  templates: Templates,
  app: string,
  { template, settings }: Given,
  { version, base, editor }: { version: number; base?: StoredVersion; editor: Editor },
): StoredVersion {
  const description = templates.descriptions.get(template);
  if (!description)
    throw invalid(
      `The config has no template "${template}". It has: ${[...templates.descriptions.keys()].join(', ') || 'none'}`,
    );
  const { schema, secretPaths, adminPaths } = description;
  if (Buffer.byteLength(JSON.stringify(settings)) > MAX_SETTINGS_KIB * 1024)
    throw new Refusal(
      'too-large',
      `An app's settings may have ${MAX_SETTINGS_KIB} KiB. Send long texts as documents.`,
    );
  const unknown = unknownPaths(schema, settings);
  if (unknown.length > 0)
    throw invalid(`settings.${unknown[0]}: the template "${template}" has no such setting`);

  try {
    const earlier = base?.template === template ? wholeSettings(templates, app, base) : {};
    const keptPaths = editor.role === 'admin' ? secretPaths : [...secretPaths, ...adminPaths];
    const kept = takeOut(earlier, keptPaths).taken;
    const { taken, rest } = takeOut(fillIn(settings, kept), secretPaths);
    const secrets = Object.keys(taken).length > 0 ? templates.keys.seal(app, taken) : undefined;
    return { version, template, settings: rest, secrets };
  } catch (error) {
    throw invalid(messageOf(error));
  }
}

/** A manager may only move between versions that agree in all that the template keeps for admins. */
export function requireAllowed(
  templates: Templates,
  app: string,
  { role }: Editor,
  [before, after]: [StoredVersion | undefined, StoredVersion],
): void {
  if (role === 'admin') return;
  if (before?.template !== after.template)
    throw new Refusal('forbidden', "Only an admin may choose an app's template.");
  const paths = templates.descriptions.get(after.template)?.adminPaths ?? [];
  const [was, is] = [before, after].map((one) => takeOut(wholeSettings(templates, app, one), paths).taken);
  const changed = paths.find((path) => canonicalJson([was?.[path]]) !== canonicalJson([is?.[path]]));
  if (changed) throw new Refusal('forbidden', `Only an admin may change settings.${changed}.`);
}

/** The agent and memory are asked too, if they are there. What they would have found later shows as a problem of the app. */
export async function requireRunnable(
  { apps, bus, channels }: AppsContext,
  app: string,
  candidate: StoredVersion,
): Promise<void> {
  const hasProfile = await apps.templates
    .open(app, candidate, (config) => channels.check(app, config).then(() => config.profile))
    .catch((error: unknown) => Promise.reject(invalid(messageOf(error))));
  const check = (query: 'apps.checkTurns' | 'apps.checkProfile'): Promise<string | null> =>
    bus.ask(query, { ...candidate, app }, CHECK_MS).catch(() => null);
  const faults = await Promise.all([
    check('apps.checkTurns'),
    hasProfile ? check('apps.checkProfile') : null,
  ]);
  const fault = faults.find((one) => one !== null);
  if (fault) throw invalid(fault);
}
