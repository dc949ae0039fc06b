// What the Apps page asks, and how settings are tried on recorded turns.
import { z } from 'zod';
import { AnyObject } from '../adk.ts';
import { AppDetails, AppPut, ListedApp } from '../apps.ts';
import { Count, Id, SessionRef, Version } from '../ids.ts';
import { Comparison, RecentTurns, TurnCriteria, TurnTry } from '../playback.ts';
import { OfApps, StaffDetails } from '../staff.ts';
import { StoredVersion } from './apps.ts';
import { Nothing } from './nothing.ts';

/** What a form is made from. `schema` is JSON Schema, and a path is the names that lead to a setting, joined with dots. */
export const TemplateForm = z.object({
  name: z.string(),
  schema: AnyObject,
  secretPaths: z.array(z.string()),
  adminPaths: z.array(z.string()),
});
export type TemplateForm = z.infer<typeof TemplateForm>;

const OfApp = z.object({ app: Id });
const Change = OfApp.extend({ editor: StaffDetails.pick({ name: true, role: true }) });

export const APP_EDITING_QUERIES = {
  /** Those with a problem come first. `text` is a part of an app's name or its template's. */
  'apps.find': {
    to: 'ingest',
    ask: OfApps.extend({ text: z.string().optional(), offset: Count, limit: z.int().positive() }),
    answer: z.object({ apps: z.array(ListedApp), total: Count, hasTemplates: z.boolean() }),
  },
  'apps.show': { to: 'ingest', ask: OfApp, answer: AppDetails },
  'apps.templates': { to: 'ingest', ask: Nothing, answer: z.array(TemplateForm) },
  /** A `basedOn` of 0 is for a new app, and is refused if the name is taken. */
  'apps.put': { to: 'ingest', ask: Change.extend({ ...AppPut.shape, basedOn: Count }), answer: Version },
  'apps.publish': { to: 'ingest', ask: Change.extend({ version: Version }), answer: Nothing },
  'apps.addKey': { to: 'ingest', ask: OfApp, answer: z.object({ id: z.string(), key: z.string() }) },
  'apps.removeKey': { to: 'ingest', ask: OfApp.extend({ id: Id }), answer: Nothing },
  'apps.recentTurns': { to: 'ingest', ask: TurnCriteria.extend({ app: Id }), answer: RecentTurns },
  'apps.try': { to: 'ingest', ask: Change.extend(TurnTry.shape), answer: Comparison },
} as const;

export type AppEditingQuery = keyof typeof APP_EDITING_QUERIES;

export const PLAYBACK_QUERIES = {
  'playback.find': { to: 'agent', ask: TurnCriteria.extend({ app: Id }), answer: RecentTurns },
  /** Plays one turn against a version that need not be stored. Only its cost is recorded. */
  'playback.play': {
    to: 'agent',
    ask: SessionRef.extend({ eventId: z.string(), candidate: StoredVersion }),
    answer: Comparison,
  },
} as const;

export type PlaybackQuery = keyof typeof PLAYBACK_QUERIES;
