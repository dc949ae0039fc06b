import { addCounts, duration, percentile } from '@recado/contracts';
import { EmbeddedPostgres } from '@recado/platform/database/pglite';
import { migrate } from '@recado/platform/database/schema';
import { dateIn } from '@recado/text';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { count } from '../src/count.ts';
import { migrations } from '../src/migrations.ts';
import { listDates, toPeriod } from '../src/period.ts';
import { readReport } from '../src/report.ts';

const HOUR = 3_600_000;
/** The clocks change in New York in the ten days from here. */
const START = Date.parse('2030-03-05T00:00Z');

let postgres: EmbeddedPostgres;
beforeAll(async () => {
  postgres = await EmbeddedPostgres.inMemory();
  await migrate(postgres.database(), 'reports', migrations);
});
afterAll(() => postgres.close());

let apps = 0;
function newApp(timeZone?: string) {
  const [app, db] = [`app-${apps++}`, postgres.database()];
  return {
    add(measurements) {
      const own = measurements.map((one) => ({ ...one, app, id: `${app}-${one.id}` }));
      return db.transaction((tx) =>
        count(tx, () => ({ timeZone }), 'agent', { since: START, measurements: own }),
      );
    },
    read: (filter) => readReport(db, { app, ...filter }, { timeZone }),
  };
}

test('in any zone, a period has each of its measurements once, however they are grouped and repeated', () =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom('UTC', 'America/New_York', 'Asia/Kathmandu', 'Pacific/Kiritimati'),
      fc.array(fc.integer({ min: START, max: START + 240 * HOUR }), { minLength: 1, maxLength: 40 }),
      fc.array(fc.array(fc.nat(39)), { maxLength: 3 }),
      fc.tuple(fc.nat(240), fc.nat(240)),
      async (timeZone, times, repeats, [hour, hours]) => {
        const app = newApp(timeZone);
        const all = times.map((at, id) => ({ id, at, counts: { messages: 1 } }));
        for (const some of [...repeats.map((places) => places.flatMap((place) => all[place] ?? [])), all])
          await app.add(some);

        const [from, to] = [START + hour * HOUR, START + (hour + hours + 1) * HOUR];
        const byTimes = await app.read({
          from: new Date(from).toISOString(),
          to: new Date(to).toISOString(),
        });
        expect(byTimes.messages).toBe(times.filter((at) => at >= from && at < to).length);

        const dates = times.map((at) => new Date(at).toLocaleDateString('sv', { timeZone }));
        const byDays = await app.read({ from: dateIn(from, timeZone), to: dateIn(to, timeZone) });
        for (const { date, messages } of byDays.days)
          expect(messages).toBe(dates.filter((one) => one === date).length);
        expect(byDays.messages).toBe(dates.filter((date) => date >= byDays.from && date <= byDays.to).length);
      },
    ),
    { seed: 25, numRuns: 40 },
  ));

test('versions and channels are apart, and work of no channel is only in the total', async () => {
  const app = newApp();
  await app.add([
    { id: 1, at: START, channel: 'slack', counts: { messages: 1 } },
    { id: 2, at: START, channel: 'slack', version: 2, counts: { messages: 2 } },
    {
      id: 3,
      at: START,
      version: 2,
      counts: { models: { summary: { m: { calls: 1, cost: 0.1 } }, turn: { m: { cost: 0.2 } } } },
    },
  ]);
  const period = { from: '2030-03-05', to: '2030-03-05' };
  const report = await app.read(period);
  expect(report).toMatchObject({
    cost: 0.3,
    versions: { 1: { messages: 1, cost: 0 }, 2: { messages: 2, cost: 0.3 } },
  });
  expect(report.channels).toEqual({ slack: expect.objectContaining({ messages: 3, cost: 0 }) });
  expect(await app.read({ ...period, version: 2, channel: 'slack' })).toMatchObject({ messages: 2, cost: 0 });
});

test('a percentile is within 5% of the true one', () =>
  fc.assert(
    fc.property(
      fc.array(fc.integer({ min: 100, max: 1e8 }), { minLength: 1 }),
      fc.constantFrom(0.5, 0.95),
      (all, share) => {
        const histogram = all.reduce((sum, ms) => addCounts(sum, duration(ms)), {});
        const exact = all.toSorted((a, b) => a - b)[Math.ceil(share * all.length) - 1];
        expect(Math.abs(percentile(histogram, share) / exact - 1)).toBeLessThan(0.055);
      },
    ),
    { seed: 25 },
  ));

test('a tool may have the name of a member of every object', () => {
  const one = { tools: { constructor: { calls: 1 } } };
  expect(addCounts(addCounts({ tools: {} }, one), one)).toEqual({ tools: { constructor: { calls: 2 } } });
  expect(Object).not.toHaveProperty('calls');
});

test('the default period ends with the local day, and a long one lists only the days that have counts', () => {
  const period = toPeriod({}, 'Asia/Tokyo', Date.parse('2030-03-31T20:00Z'));
  expect(period).toMatchObject({ from: '2030-03-03', to: '2030-04-01' });
  expect(listDates(period, [])).toHaveLength(30);
  expect(listDates(toPeriod({ from: '0001-01-01' }, 'UTC', START), ['2030-01-02', '2030-01-01'])).toEqual([
    '2030-01-01',
    '2030-01-02',
  ]);
});
