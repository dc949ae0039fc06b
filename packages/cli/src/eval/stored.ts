// An app that is made from a template is played by the running Recado, which alone has its secrets.
import { readFile } from 'node:fs/promises';
import { AnyObject, type JsonObject, MAX_RECENT_TURNS, MAX_TRIES_PER_APP } from '@recado/contracts';
import { adminClient } from '../client.ts';
import { describeFileError } from '../files/errors.ts';
import type { Report } from './report.ts';
import { playAll } from './run.ts';

export interface StoredOptions {
  /** An ISO 8601 time. */
  since?: string;
  failed?: true;
  thumbsDown?: true;
  limit: number;
  concurrency: number;
  /** A file's name. */
  settings?: string;
  appVersion?: number;
}

export async function playStored(app: string, options: StoredOptions): Promise<Report> {
  const { since, failed, thumbsDown, limit, concurrency, appVersion: version } = options;
  const settings = options.settings ? await readAppSettings(options.settings) : undefined;
  const { apps } = adminClient();
  const filter = { since, failed, thumbsDown, limit: Math.min(limit, MAX_RECENT_TURNS) };
  const { turns, leftOut, hasOlder } = await apps.turns(app, filter);
  if (hasOlder) console.error('Only the latest sessions were read.');

  const plays = turns.toReversed().map(({ eventId, ...turn }) => async (signal: AbortSignal) => {
    const { userId, sessionId } = turn;
    const comparison = await apps.try(app, { userId, sessionId, eventId, settings, version }, { signal });
    return { app, ...turn, ...comparison };
  });
  return playAll(plays, leftOut, Math.min(concurrency, MAX_TRIES_PER_APP));
}

async function readAppSettings(file: string): Promise<JsonObject> {
  const text = await readFile(file, 'utf8').catch((error: unknown) => {
    throw new Error(`${file}: ${describeFileError(error)}`);
  });
  try {
    return AnyObject.parse(JSON.parse(text));
  } catch {
    // The parser's own message quotes the file, which may hold secrets.
    throw new Error(`${file}: It must hold the app's settings as one JSON object.`);
  }
}
