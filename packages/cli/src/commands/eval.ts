import { Console } from 'node:console';
import { access, constants, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { type App, type Picked, Selection } from '@recado/agent';
import { encodeJson } from '@recado/contracts';
import { createLog, Stack } from '@recado/platform';
import { checkEncoding, streamText } from '@recado/readers/text';
import type { Config } from '@recado/sdk';
import { apiClient } from '../client.ts';
import { appsIn } from '../compose/apps.ts';
import { once, prepareApps } from '../compose/services/agent.ts';
import { findConfig, loadConfig } from '../config/load.ts';
import { readSettings, type Settings } from '../config/settings.ts';
import { renderHtml } from '../eval/page.ts';
import { fetchRecordings, recordingsIn, usersSince } from '../eval/recordings.ts';
import { hasPassed, type Report } from '../eval/report.ts';
import { playAll, playHere } from '../eval/run.ts';
import { playStored, type StoredOptions } from '../eval/stored.ts';
import { renderText } from '../eval/text.ts';
import { describeFileError } from '../files/errors.ts';
import { withProgress } from '../terminal/progress.ts';
import { printable } from '../terminal/text.ts';
import { timeOf } from './time.ts';

interface Options extends StoredOptions {
  app?: string;
  runHooks?: true;
  json?: true;
  report?: string;
  encoding?: string;
}

/** Checks the options, the config and the files first, so that a mistake costs no model call. */
export async function evaluate(files: string[], options: Options): Promise<never> {
  // Send the config's own console output to standard error, so that standard output holds only the report.
  globalThis.console = new Console(process.stderr);
  const since = options.since && timeOf(options.since, Date.now());
  checkEncoding(options.encoding);
  if (options.report) await requireWritableFolder(options.report);
  const settings = readSettings(process.env);
  const stored = await storedAppIn(files, options, settings);
  const report = stored
    ? await playStored(stored, { ...options, since })
    : await playConfigured(files, { ...options, since }, settings);

  await print(options.json ? `${encodeJson(report)}\n` : renderText(report, process.stdout.columns));
  if (options.report) await writeFile(options.report, renderHtml(report));
  process.exit(hasPassed(report) ? 0 : 1);
}

/** The app that `--app` names, if it can only be one that was made from a template. */
async function storedAppIn(
  files: string[],
  options: Options,
  { RECADO_CONFIG }: Settings,
): Promise<string | undefined> {
  const { app } = options;
  const config = app ? await findConfig(RECADO_CONFIG) : undefined;
  const mayBeStored = !config || Object.keys(config.templates ?? {}).length > 0;
  if (!app || !mayBeStored || Object.hasOwn(config?.apps ?? {}, app)) {
    if (options.settings || options.appVersion)
      throw new Error('--settings and --app-version need --app, with an app that was made from a template.');
    return undefined;
  }
  if (files.length > 0 || options.runHooks)
    throw new Error(
      `No config here has an app "${app}". One that was made from a template takes no files, and no --run-hooks.`,
    );
  return app;
}

async function playConfigured(files: string[], options: Options, settings: Settings): Promise<Report> {
  if (files.length === 0 && !options.since)
    throw new Error('Name the files to play, or a time with --since.');
  const since = options.since ? Date.parse(options.since) / 1000 : Number.NEGATIVE_INFINITY;
  const config = await loadConfig(settings.RECADO_CONFIG);
  const names = chooseApps(config, options.app);

  const selection = new Selection({ ...options, since });
  for (const file of files) await readFile(selection, file, options.encoding);
  if (files.length === 0) for (const app of names) await readRecent(selection, app, since);

  const needed = new Set(selection.picked.map((picked) => appNameFor(picked, names)));
  const apps = Object.fromEntries(Object.entries(config.apps).filter(([name]) => needed.has(name)));
  const warn = once((text) => console.error(printable(text)));
  const log = createLog(settings.LOG_LEVEL ?? 'silent');
  const stack = new Stack();
  const chosen = { ...config, apps };
  const setup = {
    config: chosen,
    apps: appsIn(chosen, settings),
    settings,
    keysOptional: false,
    announce: warn,
    log,
    stack,
  };
  const prepared = await prepareApps(setup);
  const appFor = (picked: Picked): App => prepared.peek(appNameFor(picked, names)) as App;
  const setting = { states: selection.states, runsHooks: options.runHooks, log, warn };
  const plays = selection.picked.map(
    (picked) => (signal: AbortSignal) => playHere(picked, { ...setting, app: appFor(picked) }, signal),
  );
  return playAll(plays, selection.leftOut, options.concurrency).finally(() => stack.stop());
}

const requireWritableFolder = (file: string): Promise<void> =>
  access(dirname(file), constants.W_OK).catch(() => {
    throw new Error(
      `The report cannot be written, since ${dirname(file)} is no folder that you may write in.`,
    );
  });

function chooseApps({ apps }: Config, named: string | undefined): string[] {
  const names = Object.keys(apps);
  if (named === undefined) return names;
  if (names.includes(named)) return [named];
  throw new Error(`The config has no app "${named}". It has: ${names.join(', ')}.`);
}

/** The app that the session names, or the only app if there is just one. */
function appNameFor({ turn: { session } }: Picked, names: string[]): string {
  const name = names.length === 1 ? names[0] : names.find((name) => name === session.appName);
  if (name) return name;
  throw new Error(
    printable(
      `The session "${session.id}" is of no app in the config. Choose one with --app: ${names.join(', ')}.`,
    ),
  );
}

async function readFile(selection: Selection, file: string, encoding?: string): Promise<void> {
  try {
    let turns = 0;
    for await (const recording of recordingsIn(streamText(file, encoding))) turns += selection.add(recording);
    if (turns === 0) throw new Error('It has no message from a user, and so no turn to play.');
  } catch (error) {
    throw new Error(printable(`${file}: ${describeFileError(error)}`));
  }
}

async function readRecent(selection: Selection, app: string, since: number): Promise<void> {
  const client = apiClient();
  await withProgress(`users of ${app}`, [...(await usersSince(client, app, since))], async (user) => {
    for await (const recording of fetchRecordings(client, app, user)) selection.add(recording);
  });
}

/** Ignores write errors, since a reader such as `head` may close the pipe early. */
const print = (text: string): Promise<unknown> =>
  new Promise((resolve) => process.stdout.on('error', resolve).write(text, resolve));
