// Adds a version to an app, and chooses which versions its users get.
import { type AppPut, Refusal, type StoredVersion } from '@recado/contracts';
import {
  type AppsContext,
  type Editor,
  isSameVersion,
  requireAllowed,
  requireRunnable,
  toCandidate,
} from './candidate.ts';
import { syncKnowledge } from './knowledge.ts';
import {
  type AppRow,
  addVersion,
  changeApp,
  findApp,
  findVersion,
  requireStored,
  type VersionRow,
} from './store.ts';

/** How often a change is checked again because another came between. */
const MAX_RACES = 10;

class Overtaken extends Error {}

/** The app as it was read before a change was checked. `base` is what a change starts from: its trial, or else its live version. */
interface Before {
  row?: AppRow;
  live?: VersionRow;
  base?: VersionRow;
}

export async function readBefore({ db, apps }: AppsContext, app: string): Promise<Before> {
  if (apps.configured.has(app))
    throw new Refusal('app-conflict', `The app "${app}" is in the config, and is changed there.`);
  const row = await findApp(db, app);
  if (row?.isDeleting)
    throw new Refusal(
      'app-conflict',
      `The app "${app}" is still being deleted. Its name can be used again once GET /v1/status shows no backlog.`,
    );
  const [live, trial] = await Promise.all(
    [row?.live, row?.trial].map((one) => (one ? findVersion(db, app, one) : undefined)),
  );
  return { row, live, base: trial ?? live };
}

/** Gives the version's number. The settings that the app already has make no new one, so a repeat is harmless. */
export function putApp(
  context: AppsContext,
  app: string,
  { share = 1, basedOn, ...given }: AppPut,
  editor: Editor,
): Promise<number> {
  const { templates } = context.apps;
  return choose(context, app, editor, share, async ({ row, live, base }) => {
    if (!live && share < 1)
      throw new Refusal(
        'invalid-request',
        `The first version of an app is for all users, so it takes no "share".`,
      );
    if (basedOn === 0 && base) throw new Refusal('app-conflict', `There is already an app named "${app}".`);
    if (basedOn && basedOn !== base?.version)
      throw new Refusal(
        'app-conflict',
        `Someone else has changed the app since its version ${basedOn} was read.`,
      );
    const candidate = toCandidate(templates, app, given, {
      version: (row?.lastVersion ?? 0) + 1,
      base,
      editor,
    });
    return [base, live].find((one) => one && isSameVersion(templates, app, one, candidate)) ?? candidate;
  });
}

export async function publishVersion(
  context: AppsContext,
  app: string,
  version: number,
  editor: Editor,
): Promise<void> {
  await choose(context, app, editor, 1, async ({ row }) => {
    requireStored(row, app);
    const stored = await findVersion(context.db, app, version);
    if (!stored) throw new Refusal('not-found', `The app "${app}" has no version ${version}.`);
    return stored;
  });
}

/** Gives a version to this share of the users. Any other trial ends. */
async function choose(
  context: AppsContext,
  app: string,
  editor: Editor,
  share: number,
  pick: (before: Before) => Promise<StoredVersion>,
): Promise<number> {
  for (let races = 0; races < MAX_RACES; races++) {
    const before = await readBefore(context, app);
    const chosen = await pick(before);
    // Against the live version, so that a manager cannot publish what an admin only meant to try.
    requireAllowed(context.apps.templates, app, editor, [before.live, chosen]);
    await requireRunnable(context, app, chosen);
    try {
      await changeApp(context, app, async (tx, row) => {
        if (row?.revision !== before.row?.revision) throw new Overtaken();
        if (chosen.version > (row?.lastVersion ?? 0))
          await addVersion(tx, { ...chosen, app, madeBy: editor.name, madeAt: Date.now() });
        return withChosen(row?.live ? row : newApp(app, row), chosen.version, share);
      });
    } catch (error) {
      if (error instanceof Overtaken) continue;
      throw error;
    }
    await syncKnowledge(context, app);
    return chosen.version;
  }
  throw new Refusal('app-conflict', 'Too many changes to this app came at once. Send it again.');
}

type Unsaved = Omit<AppRow, 'revision'>;

/** Its versions are numbered on from those of a deleted app of its name. */
const newApp = (name: string, deleted?: AppRow): Unsaved => ({
  name,
  lastVersion: deleted?.lastVersion ?? 0,
  live: null,
  trial: null,
  share: null,
  keys: [],
  createdAt: Date.now(),
  deletedAt: deleted?.deletedAt ?? null,
  isDeleting: false,
});

function withChosen(row: Unsaved, version: number, share: number): Unsaved {
  const lastVersion = Math.max(version, row.lastVersion);
  const isTrial = share < 1 && row.live !== null && version !== row.live;
  return isTrial
    ? { ...row, lastVersion, trial: version, share }
    : { ...row, lastVersion, live: version, trial: null, share: null };
}
