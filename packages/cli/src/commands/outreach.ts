import { readFile, stat } from 'node:fs/promises';
import { parse } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkEncoding, decodeText } from '@recado/readers/text';
import { type OutreachProgress, type RecadoClient, RecadoError } from '@recado/sdk';
import { countryOf, isSupportedCountry } from '@recado/text/phones';
import { apiClient, firstApp } from '../client.ts';
import { type RecipientList, readRecipients } from '../files/recipients.ts';
import { progressBar } from '../terminal/progress.ts';
import { counted, printable } from '../terminal/text.ts';
import { refuse } from './each-file.ts';

interface Options {
  text: string;
  channel: string;
  template?: string;
  language?: string;
  app?: string;
  id?: string;
  at?: string;
  expiresAt?: string;
  country?: string;
  encoding?: string;
  dryRun?: true;
}

const MAX_FILE_MIB = 24;
const SAMPLES = 3;
const POLL_MS = 1_000;

export async function outreach(file: string, options: Options): Promise<void> {
  const { channel, template: name, language, at, expiresAt } = options;
  if (Boolean(name) !== Boolean(language))
    throw new Error('Give --template and --language together, as in --template recall --language pt_BR.');
  const list = await readList(file, options).catch((error: unknown) => refuse(file, error));
  if (!list) return;
  for (const { line, fault } of list.wrong) refuse(file, `Line ${line} is left out. ${fault}`);
  if (list.recipients.length === 0) return refuse(file, 'It has no recipient to write to.');
  describe(list);
  if (options.dryRun) return console.log('Nothing was sent.');

  const client = apiClient();
  const { app = await firstApp(), id = parse(file).name } = options;
  const recipients = list.recipients.map(({ line: _line, ...recipient }) => recipient);
  const template = name && language ? { name, language } : undefined;
  const earlier = await client.outreach.get(app, id).catch(() => undefined);
  const started = await client.outreach
    .start(app, id, { channel, template, text: list.text, at, expiresAt, recipients })
    .catch((error: unknown) => {
      if (!(error instanceof RecadoError && error.code === 'outreach-conflict')) throw error;
      throw new Error(
        `The outreach "${id}" exists, with other words or recipients. To write to all of these too, give a new --id.`,
      );
    });
  if (earlier)
    console.log(
      printable(
        `The outreach "${id}" was started before, and nobody gets it twice. To send it again, give a new --id.`,
      ),
    );
  if (at && Date.parse(at) > Date.now())
    return console.log(printable(`The outreach "${id}" will start at ${started.at}.`));

  const progress = await follow(client, app, started);
  for await (const { place, to, detail } of client.outreach.recipients(app, id, 'failed'))
    refuse(
      file,
      `Line ${list.recipients[place - 1]?.line}, ${to ?? 'an erased user'}: ${detail ?? 'failed'}`,
    );
  const { sent, failed, suppressed, expired, pending, waitsFor } = progress;
  console.log(
    printable(`${id}: ${sent} sent, ${failed} failed, ${suppressed} suppressed, ${expired} expired.`),
  );
  if (pending > 0) console.log(printable(`${pending} more wait for ${waitsFor ?? 'their users to write'}.`));
}

async function readList(
  file: string,
  { text, channel, country: given, encoding }: Options,
): Promise<RecipientList> {
  const country = given?.toUpperCase();
  if (country !== undefined && !isSupportedCountry(country))
    throw new Error(`--country takes a code such as BR, and "${given}" is none.`);
  checkEncoding(encoding);
  if ((await stat(file)).size > MAX_FILE_MIB * 2 ** 20)
    throw new Error(`It is larger than ${MAX_FILE_MIB} MiB. Split it.`);
  const decoded = decodeText(await readFile(file), encoding);
  for (const warning of decoded.warnings) console.error(printable(`${file}: ${warning}`));
  return readRecipients(decoded.text, { text, country, hasPhones: channel === 'whatsapp' });
}

function describe({ text, recipients, unusedColumns }: RecipientList): void {
  const countries = new Map<string, number>();
  for (const { to } of recipients) {
    const country = to.startsWith('+') && countryOf(to.slice(1));
    if (country) countries.set(country, (countries.get(country) ?? 0) + 1);
  }
  const where = [...countries].map(([country, count]) => `${count} in ${country}`).join(', ');
  console.log(`${counted(recipients.length, 'recipient')}${where && `: ${where}`}.`);
  if (unusedColumns.length > 0)
    console.log(printable(`These columns are not used: ${unusedColumns.join(', ')}.`));
  for (const { to, params = [] } of recipients.slice(0, SAMPLES))
    console.log(
      printable(`  ${to}: ${text.replace(/\{\{(\d+)\}\}/g, (_, place) => params[place - 1] ?? '')}`),
    );
}

/** Until nothing more is being sent now. The outreach goes on if this command is ended. */
async function follow(
  client: RecadoClient,
  app: string,
  started: OutreachProgress,
): Promise<OutreachProgress> {
  const bar = progressBar(started.id, started.total);
  try {
    for (let progress = started; ; progress = await client.outreach.get(app, started.id)) {
      bar.update(progress.total - progress.pending);
      if (progress.waitsFor || !(await hasUnsent(client, app, progress))) return progress;
      await sleep(POLL_MS);
    }
  } finally {
    bar.stop();
  }
}

/** A recipient who is pending with a reason is held until they write, and may never. */
async function hasUnsent(
  client: RecadoClient,
  app: string,
  { id, pending }: OutreachProgress,
): Promise<boolean> {
  if (pending === 0) return false;
  for await (const { detail } of client.outreach.recipients(app, id, 'pending')) if (!detail) return true;
  return false;
}
