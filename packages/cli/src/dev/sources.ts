// The files that `recado dev` is made from. They are polled, which also works in a container's mounted folder,
// and with editors that save by renaming.
import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Config } from '@recado/sdk';
import { ENV_FILE, loadEnvFile } from '../config/env-file.ts';
import { loadConfig, USUAL_NAMES } from '../config/load.ts';
import { readSettings, type Settings } from '../config/settings.ts';
import { createForgetfulLoader, forgetOwnModules, ownModules } from './own-modules.ts';

export interface Reading {
  config: Config;
  settings: Settings;
}

/** By path. */
type Stamps = Map<string, string>;

export class Sources {
  /** The files besides the knowledge, and how each was when it was read. */
  #code: Stamps = new Map();
  #knowledge: Stamps = new Map();
  #findKnowledge = (): string[] => [];
  #lastLook = '';

  /** Whether it succeeds or not, what changes from now on is a change. */
  async read(): Promise<Reading> {
    const named = process.env.RECADO_CONFIG?.trim() ? [process.env.RECADO_CONFIG.trim()] : USUAL_NAMES;
    const always = [ENV_FILE, ...named].map((file) => resolve(file));
    const before = stampsOf([...always, ...this.#code.keys()]);
    const asRead = (files: string[]): Stamps =>
      new Map(files.map((file) => [file, before.get(file) ?? stampOf(file)]));
    try {
      await loadEnvFile();
      const settings = readSettings(process.env);
      forgetOwnModules();
      const config = await loadConfig(settings.RECADO_CONFIG, createForgetfulLoader);
      this.#code = asRead([...always, ...ownModules()]);
      this.#findKnowledge = await knowledgeFinder({ config, settings });
      return { config, settings };
    } catch (error) {
      // What is missing may be a file that is yet to be written, which shows in its folder.
      const isMissing = /Cannot find module/.test(String(error));
      const folders = isMissing ? ownModules().map((file) => dirname(file)) : [];
      this.#code = asRead([...before.keys(), ...ownModules(), ...folders]);
      throw error;
    } finally {
      this.#knowledge = stampsOf(this.#findKnowledge());
    }
  }

  /** The files that differ from what was read. None while they are still being written. */
  changed(): string[] {
    const read = new Map([...this.#code, ...this.#knowledge]);
    const now = stampsOf([...read.keys(), ...this.#findKnowledge()]);
    const changed = [...now].filter(([file, stamp]) => stamp !== read.get(file));
    const isAtRest = String(changed) === this.#lastLook;
    this.#lastLook = String(changed);
    return isAtRest ? changed.map(([file]) => file) : [];
  }
}

async function knowledgeFinder({ config, settings }: Reading): Promise<() => string[]> {
  const entries = Object.values(config.apps).flatMap(({ knowledgeFiles = [] }) => knowledgeFiles);
  if (entries.length === 0) return () => [];
  const { filesOf } = await import('../files/configured.ts');
  const folder = resolve(dirname(settings.RECADO_CONFIG ?? '.'));
  return () =>
    entries.flatMap((entry) => {
      try {
        return filesOf(entry, folder).files.map((file) => resolve(folder, file));
      } catch {
        // Reading the entry says what is wrong with it.
        return [];
      }
    });
}

const stampsOf = (files: string[]): Stamps => new Map(files.map((file) => [file, stampOf(file)]));

function stampOf(file: string): string {
  try {
    const { ino, size, mtimeMs } = statSync(file);
    return `${ino} ${size} ${mtimeMs}`;
  } catch {
    return 'missing';
  }
}
