// `npm run bench:recall -- FILE`: see docs/reference/recall.md.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { messageOf } from '@recado/text';
import { Command, Option } from 'commander';
import { z } from 'zod';
import { type DataSet, parseDataSet } from './data-sets.ts';
import { measureGrowth, measureLatency } from './latency.ts';
import { measureRecall, type Variant } from './recall.ts';

const VARIANTS = ['keywords', 'embedder-down', 'embedder', 'reranker'] as const;

const command = new Command('npm run bench:recall --')
  .argument('<file>', "LoCoMo's locomo10.json, or FaQuAD's dataset.json")
  .addOption(new Option('--only <variants...>', 'the rows to measure').choices(VARIANTS))
  .option('--embedder <model>', 'for the last two rows', 'local/Xenova/all-MiniLM-L6-v2')
  .option('--reranker <model>', 'for the last row', 'local/cross-encoder/ms-marco-MiniLM-L6-v2')
  .option('--skip <count>', 'leave out the first conversations, such as the 3 that were tuned on')
  .option('--bin <file>', 'measure the `dist/recado.js` of another build')
  .option('--growth', 'compare the search times of a user and one ten times as large instead')
  .option('--latency', 'time searches on real servers instead')
  .option('--passages <count>', 'with --latency: of all users', '200000')
  .addOption(
    new Option('--dimensions <count>', 'with --latency').choices(['384', '768', '1536']).default('384'),
  )
  .addOption(
    new Option('--memory-on <database>', 'with --latency or --growth')
      .choices(['mysql', 'postgres'])
      .default('mysql'),
  )
  .parse();
const options = command.opts();
const resolvePath = (file: string): string => resolve(process.env.INIT_CWD ?? '', file);
const bin = options.bin && resolvePath(options.bin);

function readDataSet(file: string): DataSet {
  try {
    const text = new TextDecoder().decode(readFileSync(resolvePath(file)));
    return parseDataSet(JSON.parse(text)) ?? command.error(`${file} is neither LoCoMo nor FaQuAD.`);
  } catch (error) {
    return command.error(`Cannot read ${file}: ${messageOf(error)}`);
  }
}

const countOption = (name: string): number =>
  z.coerce.number().int().positive().safeParse(options[name]).data ??
  command.error(`--${name} must be a whole number.`);

async function printRecall(data: DataSet): Promise<void> {
  const { embedder: model, reranker, only } = options;
  const variants: Record<(typeof VARIANTS)[number], Variant> = {
    keywords: { embedding: { model: 'none' }, mode: 'keyword' },
    'embedder-down': { embedding: {}, mode: 'keyword', embedderIsDown: true },
    embedder: { embedding: { model }, mode: 'hybrid' },
    reranker: { embedding: { model, reranker }, mode: 'hybrid' },
  };
  console.log(`${data.name}, ${data.subjects.flatMap(({ questions }) => questions).length} questions`);
  for (const name of VARIANTS.filter((variant) => only?.includes(variant) ?? true)) {
    const lines = await measureRecall(data, variants[name], bin).catch((error: unknown) => {
      // A local model is optional, unless its row was asked for.
      if (only || variants[name].mode === 'keyword') process.exitCode = 1;
      return [`not measured: ${messageOf(error).trim().split('\n').at(-1)}`];
    });
    for (const line of lines) console.log(name.padEnd(15) + line);
  }
}

const data = readDataSet(String(command.args[0]));
if (options.latency) {
  await measureLatency(data, {
    passages: countOption('passages'),
    dimensions: countOption('dimensions'),
    memoryOn: options.memoryOn,
    bin,
  });
} else if (options.growth) await measureGrowth(data, { memoryOn: options.memoryOn, bin });
else {
  const subjects = data.subjects.slice(options.skip ? countOption('skip') : 0);
  if (subjects.length === 0) command.error('--skip leaves nothing to measure.');
  await printRecall({ ...data, subjects });
}
// A Recado that failed to start leaves its stand-in listening.
process.exit();
