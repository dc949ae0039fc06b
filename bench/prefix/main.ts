// Measures how much of each prompt a provider could cache: the prefix that it shares with the prompt before.
import { fileURLToPath } from 'node:url';
import { call, Deployment, type GeminiRequest, say, unique } from '@recado/testing';
import { Command, Option } from 'commander';
import { randomFrom } from '../chaos/random.ts';
import { count } from '../speed/command.ts';
import { printTable, sum } from '../speed/figures.ts';

const VOCABULARY = 3_000;
const REMEMBERED = 1_000;
const CASES = [
  { id: 'stranger', name: 'A user with no memory', app: 'plain', isKnown: false },
  { id: 'recall', name: 'Recall and a profile', app: 'plain', isKnown: true },
  { id: 'summaries', name: 'Recall, a profile and `summaries`', app: 'summarised', isKnown: true },
];

const options = new Command('npm run bench:prefix --')
  .option('--turns <n>', 'of each session', count, 300)
  .addOption(new Option('--only <session>', 'which to play').choices(CASES.map(({ id }) => id)))
  .parse()
  .opts<{ turns: number; only?: string }>();

/** Made-up words, some much commoner than others, so that every message has something to recall. */
function writer(label: string): (words: number) => string {
  const random = randomFrom(label);
  const word = (): string =>
    [...Math.floor(VOCABULARY ** random() + 100).toString()]
      .map((digit) => `${'bdfgklmnpt'[+digit]}a`)
      .join('');
  return (words) => Array.from({ length: words }, word).join(' ');
}

async function collectPrompts(
  { api, gemini }: Deployment,
  { app, isKnown }: (typeof CASES)[number],
): Promise<string[]> {
  const [user, write] = [`/v1/apps/${app}/users/${unique('user')}`, writer('prefix')];
  if (isKnown) {
    const events = Array.from({ length: REMEMBERED }, () => ({
      author: 'user',
      content: { parts: [{ text: write(30) }] },
    }));
    await api.request('POST', `${user}/memory`, { id: 'earlier', events });
    for (let entry = 0; entry < 10; entry++)
      await api.request('PUT', `${user}/profile/${entry}`, { text: write(8) });
    await api.settled();
  }

  const prompts: string[] = [];
  const writeSummary = writer('summary');
  for (let turn = 0; turn < options.turns; turn++) {
    gemini.script = ({ request, results }) => {
      if (!request.tools) return say(writeSummary(400));
      prompts.push(inOrderOfCaching(request));
      return turn % 3 === 0 && results.length === 0 ? call('order_status', { order: turn }) : say(write(60));
    };
    await api.say(`${user}/sessions/long`, write(25));
    gemini.asked.length = 0;
  }
  return prompts;
}

const inOrderOfCaching = ({ tools, systemInstruction, contents }: GeminiRequest): string =>
  JSON.stringify([tools, systemInstruction, contents]);

function sharedStart(one: string, other: string): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return length;
}

const config = fileURLToPath(new URL('recado.config.ts', import.meta.url));
const deployment = await Deployment.start('embedded', { config });
try {
  const rows = [['Session', 'Prompts', 'Cuts', 'Shared, from the first cut on', 'Largest prompt, KB']];
  for (const each of CASES.filter(({ id }) => id === (options.only ?? id))) {
    const prompts = await collectPrompts(deployment, each);
    const pairs = prompts.slice(1).map((prompt, index) => {
      const before = prompts[index] ?? '';
      const shared = sharedStart(prompt, before);
      return { shared, size: prompt.length, isCut: shared < before.length / 2 && before.length > 10_000 };
    });
    const firstCut = pairs.findIndex(({ isCut }) => isCut);
    if (firstCut < 0) throw new Error(`${options.turns} turns do not fill the window.`);
    const full = pairs.slice(firstCut);
    const share = sum(full.map(({ shared }) => shared)) / sum(full.map(({ size }) => size));
    rows.push([
      each.name,
      `${prompts.length}`,
      `${pairs.filter(({ isCut }) => isCut).length}`,
      `${(100 * share).toFixed(1)}%`,
      (Math.max(...pairs.map(({ size }) => size)) / 1_000).toFixed(0),
    ]);
  }
  printTable(rows);
} finally {
  await deployment.stop();
}
