import { stemsOf } from '@recado/text';
import { expect, test } from 'vitest';
import { analysePassage, entriesIn, keeping, NUMBERS_PER_BLOCK, rowsFor } from '../src/index/buckets.ts';
import { passagesOfEvents } from '../src/index/passages.ts';
import { fewAtOnce } from '../src/search/few-at-once.ts';
import { lookUp } from '../src/search/lookup.ts';

const analysis = (text, fields = {}) =>
  analysePassage({ text, author: 'user', part: 0, writtenAt: 0, ...fields });

test('postings come off a bucket as they went on, across blocks, and can be taken off singly', () => {
  const analyses = [
    analysis('boots'),
    analysis('the boots and the boots', { part: 40, writtenAt: 1_760_000_000_000 }),
  ];
  const rows = rowsFor(analyses, NUMBERS_PER_BLOCK - 1).filter(({ bucket }) => bucket === 'boo');
  expect(rows.flatMap((row) => entriesIn(row, ['\nboot ']).flatMap((entry) => entry.postings()))).toEqual([
    { passage: 999, frequency: 1, termCount: 1, part: 0, writtenAt: 0 },
    { passage: 1000, frequency: 2, termCount: 2, part: 40, writtenAt: 1_760_000_000_000 },
  ]);
  expect(rows.map((row) => keeping(new Set([1000]), row))).toEqual(['', rows[1].entries]);
});

test('of a million passages, a common word is read within a limit and counted right, and a rare one is read whole', async () => {
  const BLOCKS = 1_000;
  const [common, rare] = [
    Array(NUMBERS_PER_BLOCK).fill(analysis('it is the order')),
    [analysis('it is the orchid')],
  ].map((analyses) => rowsFor(analyses, 0).find(({ bucket }) => bucket.startsWith('or')));
  const read = async (probes) =>
    probes.map(({ buckets, below, limit }) =>
      Array.from({ length: Math.min(below, limit) }, (_, back) => ({
        block: below - 1 - back,
        entries: [common, rare].find(({ bucket }) => buckets.includes(bucket)).entries,
      })),
    );
  const words = ['order', 'orchid'].map((text) => ({ text, terms: stemsOf(text), weight: 1 }));

  const [order, orchid] = await lookUp(read, words, BLOCKS);
  expect(order.exact.length).toBeLessThan(50_000);
  expect(order.exact.length * order.scale).toBeCloseTo(BLOCKS * NUMBERS_PER_BLOCK);
  expect([orchid.exact.length, orchid.scale]).toEqual([BLOCKS, 1]);
});

test('an event has at most 1,000 passages, and a huge result leaves room for the one beside it', () => {
  const rows = Array.from({ length: 1_500 }, (_, n) => ({ n, note: 'word '.repeat(200) }));
  const results = [{ rows }, { found: 'needle' }].map((response) => ({
    functionResponse: { name: 'stock', response },
  }));
  const [passages] = passagesOfEvents([{ content: { parts: results } }]).values();
  expect([passages.length, passages.at(-1)]).toEqual([1_000, 'stock()\nfound: needle']);
});

test("ten searches of one scope run two at a time, and another scope's does not wait for them", async () => {
  let [running, most] = [0, 0];
  let open = () => {};
  const gate = new Promise((resolve) => {
    open = resolve;
  });
  const busy = Array.from({ length: 10 }, (_, n) =>
    fewAtOnce('busy', async () => {
      most = Math.max(most, ++running);
      await gate;
      running--;
      return n;
    }),
  );
  expect(await fewAtOnce('quiet', async () => 'answered')).toBe('answered');
  open();
  expect([await Promise.all(busy), most]).toEqual([[0, 1, 2, 3, 4, 5, 6, 7, 8, 9], 2]);
});
