// How two versions' settings differ.
import type { JsonObject } from '@recado/contracts';
import { isObject, pathTo } from './schema.ts';

export interface Change {
  path: string;
  before: unknown;
  after: unknown;
}

const namesIn = (...objects: JsonObject[]): string[] => [...new Set(objects.flatMap(Object.keys))];

/** A list changes as a whole. An object that comes or goes is a change in each of its settings. */
export function changesBetween(before: unknown, after: unknown, path = ''): Change[] {
  if (JSON.stringify(before) === JSON.stringify(after)) return [];
  const was = before ?? {};
  const is = after ?? {};
  if (!isObject(was) || !isObject(is)) return [{ path, before, after }];
  const inner = namesIn(was, is).flatMap((name) => changesBetween(was[name], is[name], pathTo(path, name)));
  return inner.length > 0 || (before && after) ? inner : [{ path, before, after }];
}

/** Their settings with my changes to the same start. Where both changed one setting, mine stands. */
export function merged(start: unknown, mine: unknown, theirs: unknown): unknown {
  if (changesBetween(start, mine).length === 0) return theirs;
  if (!isObject(start) || !isObject(mine) || !isObject(theirs)) return mine;
  return Object.fromEntries(
    namesIn(mine, theirs).map((name) => [name, merged(start[name], mine[name], theirs[name])]),
  );
}
