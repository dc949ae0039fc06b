// The one place where a process looks apps up: those of the config, and those that ingest stores. It follows ingest's
// changes, and keeps only an outline of each app. Whatever needs more of one asks for its config.
import {
  APPS_PER_PAGE,
  keyOf,
  type Problem,
  problem,
  type StoredApp,
  type StoredVersion,
  type UserIds,
} from '@recado/contracts';
import type { AppConfig } from '@recado/sdk';
import { messageOf } from '@recado/text';
import { z } from 'zod';
import { StartupError, type Stop } from '../lifecycle.ts';
import { type AppOutline, outlineOf } from './outline.ts';
import { SecretKeys, WrongSecretKey } from './secrets.ts';
import { Templates } from './templates.ts';

export interface AppSource {
  changes(afterRevision: number): Promise<StoredApp[]>;
  version(app: string, version: number): Promise<StoredVersion | null>;
}

/** Is given an app's live config whenever that changes, or nothing once it is gone. If it throws, the app cannot run. */
type Follower = (app: string, config: AppConfig | undefined) => unknown;

interface Entry {
  /** Absent while the app cannot run. */
  outline?: AppOutline;
  /** An app of the config has no versions. */
  stored?: Pick<StoredApp, 'createdAt' | 'keyHashes'> & {
    live: number;
    trial?: { version: number; share: number };
  };
}

/** More apps than this with one fault are one problem. */
const MAX_NAMED = 20;

export class Apps {
  readonly #entries = new Map<string, Entry>();
  readonly #configured: Map<string, AppConfig>;
  readonly #faults = new Map<string, { text: string; since: number }>();
  readonly #deletions = new Map<string, NonNullable<StoredApp['deletion']>>();
  readonly #byKeyHash = new Map<string, string>();
  readonly #followers: Follower[] = [];
  readonly #watchers = new Set<(app: string) => void>();
  #source?: AppSource;
  #revision = 0;
  /** When the last read began that found no more changes. */
  #readAt = Number.NEGATIVE_INFINITY;
  #reading?: Promise<void>;
  #wrongKey?: WrongSecretKey;

  constructor(
    configured: Record<string, AppConfig>,
    readonly templates = new Templates({}, z.never(), new SecretKeys()),
  ) {
    this.#configured = new Map(Object.entries(configured));
    for (const [name, config] of this.#configured) this.#entries.set(name, { outline: outlineOf(config) });
  }

  /** Whether apps can come and change while this process runs. */
  get isDynamic(): boolean {
    return this.templates.descriptions.size > 0 || this.#revision > 0;
  }

  get configured(): ReadonlyMap<string, AppConfig> {
    return this.#configured;
  }

  /** Also true of an app that cannot run, whose messages are accepted and wait. */
  has(name: string): boolean {
    return this.#entries.has(name);
  }

  get(name: string): AppOutline | undefined {
    return this.#entries.get(name)?.outline;
  }

  names(): string[] {
    return [...this.#entries.keys()];
  }

  /** When a stored app was made. What was issued before then was for an earlier app of its name. */
  createdAt(name: string): number {
    return this.#entries.get(name)?.stored?.createdAt ?? 0;
  }

  /** Whether an app of this name was deleted, and there has been none since. */
  isDeleted(name: string): boolean {
    return this.#deletions.has(name) && !this.has(name);
  }

  /** Whether it is deleted, and some of its data may be left. */
  isBeingDeleted(name: string): boolean {
    return this.isDeleted(name) && this.#deletions.get(name)?.isUnderWay === true;
  }

  /** What happened under this name until then belongs to an app that was deleted. It is 0 if none was. */
  deletedAt(name: string): number {
    return this.#deletions.get(name)?.at ?? 0;
  }

  faultOf(name: string): string | undefined {
    return this.#faults.get(name)?.text;
  }

  /** Whether any app cannot run. */
  get hasStopped(): boolean {
    return [...this.#faults.keys()].some((name) => !this.get(name));
  }

  get hasKeys(): boolean {
    return this.#byKeyHash.size > 0;
  }

  appOfKey(hash: string): string | undefined {
    return this.#byKeyHash.get(hash);
  }

  liveVersion(name: string): number | undefined {
    return this.#entries.get(name)?.stored?.live;
  }

  /** A user's place depends on their id alone, so a larger share keeps all the users of a smaller one. */
  versionFor({ app, user }: UserIds): number | undefined {
    const { live, trial } = this.#entries.get(app)?.stored ?? {};
    const place = (): number => Number.parseInt(keyOf('share', app, user).slice(0, 8), 16) / 2 ** 32;
    return trial && place() < trial.share ? trial.version : live;
  }

  /** Throws if ingest is away. */
  async readVersion(app: string, version: number): Promise<StoredVersion | undefined> {
    return (await this.#source?.version(app, version)) ?? undefined;
  }

  /** Call it before `connect`. An app of the config for which the follower throws stops the start. */
  async follow(follower: Follower): Promise<void> {
    this.#followers.push(follower);
    for (const [name, config] of this.#configured)
      try {
        await follower(name, config);
      } catch (error) {
        throw new StartupError(`App "${name}": ${messageOf(error)}.`);
      }
  }

  /** Calls `watcher` for every app now, and for each one again after it has changed or gone. */
  watch(watcher: (app: string) => void): Stop {
    for (const name of this.#entries.keys()) watcher(name);
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  /** Reads the stored apps, unless the source is away. A key that does not open their secrets stops the start. */
  async connect(source: AppSource): Promise<void> {
    this.#source = source;
    await this.refresh().catch(() => {});
    if (this.#wrongKey) throw new StartupError(`${this.#wrongKey.message}.`);
  }

  /** Afterwards it has every change that was committed more than `maxAgeMs` ago. Throws if the source is away. */
  async refresh(maxAgeMs = 0): Promise<void> {
    const wanted = performance.now() - maxAgeMs;
    while (this.#source && this.#readAt < wanted) {
      this.#reading ??= this.#readPage(this.#source).finally(() => {
        this.#reading = undefined;
      });
      await this.#reading;
    }
  }

  /** For work that names an app, which may be newer than the last refresh. Throws if that cannot be found out. */
  async lookUp(name: string, version = 0): Promise<AppOutline | undefined> {
    const { live = Number.POSITIVE_INFINITY, trial } = this.#entries.get(name)?.stored ?? {};
    const isKnown = this.get(name) && version <= Math.max(live, trial?.version ?? 0);
    if (!isKnown && this.isDynamic) await this.refresh();
    return this.get(name);
  }

  problems(): Problem[] {
    const byText = new Map<string, { apps: string[]; since: number }>();
    for (const [app, { text, since }] of this.#faults) {
      const group = byText.get(text) ?? { apps: [], since };
      byText.set(text, group);
      group.apps.push(app);
    }
    return [...byText].flatMap(([text, { apps, since }]) =>
      apps.length > MAX_NAMED
        ? problem('app', `The app "${apps[0]}" and ${apps.length - 1} more ${text}`, since)
        : apps.map((app) => problem('app', `The app "${app}" ${text}`, since)),
    );
  }

  async #readPage(source: AppSource): Promise<void> {
    const startedAt = performance.now();
    const page = await source.changes(this.#revision);
    for (const stored of page) {
      await this.#apply(stored);
      this.#revision = stored.revision;
    }
    if (page.length < APPS_PER_PAGE) this.#readAt = startedAt;
  }

  async #apply({ name, live, trial, createdAt, keyHashes, deletion }: StoredApp): Promise<void> {
    if (deletion) this.#deletions.set(name, deletion);
    this.#faults.delete(name);
    if (this.#configured.has(name))
      return live && this.#setFault(name, 'is in the config, so the stored app of that name is not used');

    const outline =
      live &&
      (await this.#tryOpen(name, live, 'cannot run, so its messages wait', (config) =>
        this.#tell(name, config),
      ));
    if (!outline) await this.#tell(name, undefined);
    const hasTrial =
      outline &&
      trial &&
      (await this.#tryOpen(name, trial, `cannot run its trial version ${trial.version}`, () => {}));

    for (const hash of this.#entries.get(name)?.stored?.keyHashes ?? []) this.#byKeyHash.delete(hash);
    if (live) {
      for (const hash of keyHashes) this.#byKeyHash.set(hash, name);
      const tried = hasTrial ? { version: trial.version, share: trial.share } : undefined;
      this.#entries.set(name, {
        outline,
        stored: { createdAt, keyHashes, live: live.version, trial: tried },
      });
    } else this.#entries.delete(name);
    for (const watcher of this.#watchers) watcher(name);
  }

  async #tell(name: string, config: AppConfig | undefined): Promise<void> {
    for (const follower of this.#followers) await follower(name, config);
  }

  async #tryOpen(
    name: string,
    stored: StoredVersion,
    trouble: string,
    use: (config: AppConfig) => unknown,
  ): Promise<AppOutline | undefined> {
    try {
      return await this.templates.open(name, stored, async (config) => {
        await use(config);
        return outlineOf(config);
      });
    } catch (error) {
      if (error instanceof WrongSecretKey) this.#wrongKey = error;
      this.#setFault(name, `${trouble}: ${messageOf(error)}`);
      return undefined;
    }
  }

  #setFault(name: string, text: string): void {
    this.#faults.set(name, { text, since: Date.now() });
  }
}
