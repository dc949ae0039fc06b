import { expect, test } from 'vitest';
import type { LoggedEvent } from './check-results.ts';
import { compareCounts, compareReports } from './compare-counts.ts';
import { countConversations, countTools, type OwnCounts } from './own-counts.ts';
import { newConversation } from './users.ts';

const REPORT = {
  messages: 3,
  conversations: 2,
  cost: 0.3,
  tools: { charge: { calls: 2, errors: 0, averageMs: 7 } },
};
const OWN: OwnCounts = { messages: 3, conversations: [2, 3], cost: 0.1 + 0.2, 'tools.charge.calls': 2 };

test.each([
  ['the same counts', {}, []],
  ['a message counted twice', { messages: 4 }, ['messages is 4, and not 3']],
  ['a count within its bounds', { conversations: 3 }, []],
  ['a count beyond its bounds', { conversations: 4 }, ['conversations is 4, and not 2 to 3']],
  ['a tool that is missing', { tools: {} }, ['tools.charge.calls is 0, and not 2']],
  ['a failure that nobody saw', { failures: { loop: 1 } }, ['failures.loop is 1, and not 0']],
  ['the cost of one token too many', { cost: 0.3000003 }, [expect.stringContaining('cost is 0.3000003')]],
])('a report with %s', (_, change, differences) => {
  expect(compareCounts(OWN, { ...REPORT, ...change })).toEqual(differences);
});

test('a rebuilt report must have every figure of the first, and no other', () => {
  const first = { ...REPORT, days: [{ messages: 3 }] };
  expect(compareReports(first, structuredClone(first))).toEqual([]);
  expect(compareReports(first, { ...REPORT, days: [], failed: 1 })).toEqual([
    'days.0.messages is undefined, and was 3',
    'failed is 1, and was undefined',
  ]);
});

test('a call counts once, when it has run', () => {
  const response = (id: string, name: string, response: object): LoggedEvent => ({
    author: 'hotel',
    timestamp: 0,
    content: { parts: [{ functionResponse: { id, name, response } }] },
  });
  const log = [
    response('a', 'refund', { error: 'Not run yet: this call needs an approval' }),
    response('a', 'refund', { done: true }),
    response('b', 'book', { done: true }),
    response('b', 'book', { error: 'The wait for this result has expired.' }),
    response('c', 'book', { error: 'This call was interrupted' }),
  ];
  expect(countTools([log])).toEqual({
    'tools.refund.calls': 1,
    'tools.book.calls': 2,
    'tools.book.errors': 1,
  });
});

test('conversations are exact, unless a finish timed out', () => {
  const session = { ...newConversation(1), finishedAfter: [1, 3, 3] };
  expect(countConversations([session]).conversations).toBe(2);
  expect(countConversations([{ ...session, timedOutFinishes: 1 }]).conversations).toEqual([2, 3]);
});
