// The files that `recado dev` watches. They are polled, which also works in a container's mounted folder,
// and with editors that save by renaming.
import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Config } from '@recado/sdk';
import { ENV_FILE, loadEnvFile } from '../config/env-file.ts';
import { loadConfig, USUAL_NAMES } from '../config/load.ts';
import { configFolder, readSettings, type Settings } from '../config/settings.ts';
import { createUncachedLoader, ownModules, uncacheOwnModules } from './own-modules.ts';

export interface Loaded {
  config: Config;
  settings: Settings;
}

/** Each file's inode, size and modification time, by path. */
type Stamps = Map<string, string>;

export class Sources {
  /** The config, its modules and .env, each with its stamp from when it was read. */
  #code: Stamps = new Map();
  #knowledge: Stamps = new Map();
  #findKnowledge = (): string[] => [];
  #lastPoll = '';

  /** Loads the config and the settings. Even if that fails, `changed` then compares with the files as they are now. */
  async read(): Promise<Loaded> {
    const named = process.env.RECADO_CONFIG?.trim() ? [process.env.RECADO_CONFIG.trim()] : USUAL_NAMES;
    const always = [ENV_FILE, ...named].map((file) => resolve(file));
    const before = readStamps([...always, ...this.#code.keys()]);
    const asRead = (files: string[]): Stamps =>
      new Map(files.map((file) => [file, before.get(file) ?? readStamp(file)]));
    try {
      await loadEnvFile();
      const settings = readSettings(process.env);
      uncacheOwnModules();
      const config = await loadConfig(settings.RECADO_CONFIG, createUncachedLoader);
      this.#code = asRead([...always, ...ownModules()]);
      this.#findKnowledge = await knowledgeFinder({ config, settings });
      return { config, settings };
    } catch (error) {
      // A missing module may be written later, so watch the folders in which it could appear.
      const isMissing = /Cannot find module/.test(String(error));
      const folders = isMissing ? ownModules().map((file) => dirname(file)) : [];
      this.#code = asRead([...before.keys(), ...ownModules(), ...folders]);
      throw error;
    } finally {
      this.#knowledge = readStamps(this.#findKnowledge());
    }
  }

  /** The files that changed since `read`. Empty until two polls agree, so that a half-written file is not loaded. */
  changed(): string[] {
    const read = new Map([...this.#code, ...this.#knowledge]);
    const now = readStamps([...read.keys(), ...this.#findKnowledge()]);
    const changed = [...now].filter(([file, stamp]) => stamp !== read.get(file));
    const isStable = String(changed) === this.#lastPoll;
    this.#lastPoll = String(changed);
    return isStable ? changed.map(([file]) => file) : [];
  }
}

async function knowledgeFinder({ config, settings }: Loaded): Promise<() => string[]> {
  const entries = Object.values(config.apps).flatMap(({ knowledgeFiles = [] }) => knowledgeFiles);
  if (entries.length === 0) return () => [];
  const { expandEntry } = await import('../files/configured.ts');
  const folder = configFolder(settings);
  return () =>
    entries.flatMap((entry) => {
      try {
        return expandEntry(entry, folder).files.map((file) => resolve(folder, file));
      } catch {
        // The error is reported when the entry is loaded.
        return [];
      }
    });
}

const readStamps = (files: string[]): Stamps => new Map(files.map((file) => [file, readStamp(file)]));

function readStamp(file: string): string {
  try {
    const { ino, size, mtimeMs } = statSync(file);
    return `${ino} ${size} ${mtimeMs}`;
  } catch {
    return 'missing';
  }
}
