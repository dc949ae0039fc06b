import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { toCsv } from '../browser/lib/csv.ts';
import { changeOf } from '../browser/pages/reports/measures.ts';
import { choosePeriods, inMilliseconds } from '../src/views/periods.ts';

// It is still 30 March in São Paulo.
const [ZONE, NOW] = ['America/Sao_Paulo', Date.parse('2030-03-31T01:20:00Z')];

test.each([
  [{}, '2030-03-01 2030-03-30', '2030-01-30 2030-02-28', '2030-02-28T22:20:59-03:00'],
  [{ period: 'today' }, '2030-03-30 2030-03-30', '2030-03-29 2030-03-29', '2030-03-29T22:20:59-03:00'],
  [{ period: 'month' }, '2030-03-01 2030-03-30', '2030-02-01 2030-02-28', undefined],
  [{ period: 'lastMonth' }, '2030-02-01 2030-02-28', '2030-01-01 2030-01-31', undefined],
  [{ from: '2030-03-04', to: '2030-03-10' }, '2030-03-04 2030-03-10', '2030-02-25 2030-03-03', undefined],
  [
    { from: '2030-03-29', to: '2030-12-31' },
    '2030-03-29 2030-03-30',
    '2030-03-27 2030-03-28',
    '2030-03-28T22:20:59-03:00',
  ],
])('%o shows %s beside %s', (choice, ...expected) => {
  const { shown, before, beforeUntil } = choosePeriods(choice, ZONE, NOW);
  expect([`${shown.from} ${shown.to}`, `${before.from} ${before.to}`, beforeUntil]).toEqual(expected);
});

test("a month's first days are compared with the same days of the month before", () => {
  expect(choosePeriods({ period: 'month' }, 'UTC', Date.parse('2030-01-05T09:00Z'))).toMatchObject({
    before: { from: '2029-12-01', to: '2029-12-05' },
    beforeUntil: '2029-12-05T09:00:59+00:00',
  });
});

test.each([
  [{ from: '2030-03-10', to: '2030-03-09' }, /must not be after/],
  [{ from: '2030-04-01', to: '2030-04-02' }, /after today/],
  [{ from: '2029-01-01' }, /at most 366 days/],
])('%o is refused', (choice, why) => expect(() => choosePeriods(choice, ZONE, NOW)).toThrow(why));

test('a day on which the clocks go forward has 23 hours', () => {
  expect(inMilliseconds({ from: '2030-03-31', to: '2030-03-31' }, 'Europe/Lisbon')).toEqual({
    startMs: Date.parse('2030-03-31T00:00Z'),
    endMs: Date.parse('2030-03-31T23:00Z'),
  });
});

test.each([
  [{ unit: 'count' }, 15, 10, { direction: 'up', size: '50%', tone: 'muted' }],
  [{ unit: 'ms', better: 'lower' }, 750, 1_000, { direction: 'down', size: '25%', tone: 'good' }],
  [{ unit: 'share', better: 'higher' }, 0.8, 0.9, { direction: 'down', size: '10 points', tone: 'bad' }],
  [{ unit: 'count', better: 'lower' }, 3, 0, { direction: 'up', size: '', tone: 'bad' }],
  [{ unit: 'count', better: 'lower' }, 0, 0, { direction: 'none', size: '', tone: 'muted' }],
])('the change of %o to %d from %d', (measure, now, before, change) =>
  expect(changeOf(measure, now, before)).toEqual(change),
);

test('in a CSV text stays text, and numbers stay numbers', () => {
  const formulas = ['=1+1', '+1', '-1', '@SUM(A1)', '\tx', '\r=1', ' =1', '＝1'];
  const texts = ['a,"b"', 'two\nlines', 'ação', 'a=b'];
  expect(parse(toCsv([[...formulas, ...texts]]), { bom: true })).toEqual([
    [...formulas.map((formula) => `'${formula}`), ...texts],
  ]);
  expect(
    toCsv([
      ['a', -1.5, undefined],
      ['b', 0, 1_234_567],
    ]),
  ).toBe('\uFEFF"a",-1.5,\r\n"b",0,1234567\r\n');
});
