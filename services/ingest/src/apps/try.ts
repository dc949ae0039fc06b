// Has the agent play an app's recorded turns against settings that need not be stored.
import {
  type Comparison,
  type RecentTurns,
  Refusal,
  type StoredVersion,
  TRY_SECONDS,
  type TurnCriteria,
  type TurnTry,
} from '@recado/contracts';
import { withGeneration } from '../users/generations.ts';
import { type AppsContext, type Editor, requireAllowed, toCandidate } from './candidate.ts';
import { findVersion, requireStored } from './store.ts';
import { readBefore } from './versions.ts';

/** The agent gives up first, and says why. */
const ASK_MS = (TRY_SECONDS + 10) * 1000;

export async function recentTurns(
  context: AppsContext,
  app: string,
  criteria: TurnCriteria,
): Promise<RecentTurns> {
  requireStored((await readBefore(context, app)).row, app);
  return context.bus.ask('playback.find', { ...criteria, app }, ASK_MS);
}

export async function tryTurn(
  context: AppsContext,
  app: string,
  { userId: user, sessionId: session, eventId, ...tried }: TurnTry,
  editor: Editor,
): Promise<Comparison> {
  const candidate = await versionToTry(context, app, tried, editor);
  const ref = await withGeneration(context, { app, user, session });
  return context.bus.ask('playback.play', { ...ref, eventId, candidate }, ASK_MS);
}

/** An editor may try only what they may save or publish. */
async function versionToTry(
  context: AppsContext,
  app: string,
  { settings, template, version }: Pick<TurnTry, 'settings' | 'template' | 'version'>,
  editor: Editor,
): Promise<StoredVersion> {
  if (settings && version)
    throw new Refusal('invalid-request', 'Give "settings" or "version", and not both.');
  const { templates } = context.apps;
  const { row, live, base } = await readBefore(context, app);
  const stored = requireStored(row, app);
  const candidate =
    settings && base
      ? toCandidate(
          templates,
          app,
          { template: template ?? base.template, settings },
          { version: stored.lastVersion + 1, base, editor },
        )
      : await findVersion(context.db, app, version ?? stored.live);
  if (!candidate) throw new Refusal('not-found', `The app "${app}" has no version ${version}.`);
  requireAllowed(templates, app, editor, [live, candidate]);
  return candidate;
}
