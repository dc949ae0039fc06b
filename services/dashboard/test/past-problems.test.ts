import { expect, test } from 'vitest';
import { endedProblems } from '../src/views/past-problems.ts';

const seen = (cause, since, until, isOver = true) => ({
  kind: 'queue',
  detail: cause,
  cause,
  since,
  until,
  isOver,
});
const listed = (...history) =>
  endedProblems(history).map(({ detail, since, until }) => [detail, since, until]);

test('what two copies saw at once is one problem, and what came again later is another', () => {
  expect(listed(seen('a', 2, 6), seen('a', 1, 5), seen('b', 2, 3), seen('a', 8, 9))).toEqual([
    ['a', 8, 9],
    ['a', 1, 6],
    ['b', 2, 3],
  ]);
});

test('a problem that one copy still sees has not ended', () => {
  expect(listed(seen('a', 1, 5), seen('a', 2, 3, false), seen('a', 7, 8))).toEqual([]);
});

test('the 50 that ended last are listed', () => {
  const all = listed(...Array.from({ length: 60 }, (_, at) => seen(`${at}`, at, at + 1)));
  expect([all.length, all[0][0], all.at(-1)[0]]).toEqual([50, '59', '10']);
});

test('an outage of a database is listed without the routines that failed only meanwhile', () => {
  const [outage, meanwhile, longer, elsewhere] = [
    ['The agent service cannot use its database: refused', 2_000, 9_000],
    ['The agent service cannot take jobs: refused', 1_000, 11_000],
    ['The agent service cannot send work to other services: NATS is away', 3_000, 90_000],
    ['The memory service cannot take jobs: refused', 3_000, 8_000],
  ];
  const history = [outage, meanwhile, longer, elsewhere].map((one) => seen(...one));
  expect(listed(...history)).toEqual([longer, outage, elsewhere]);
});
