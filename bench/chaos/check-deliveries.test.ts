import { expect, test } from 'vitest';
import { type Ban, checkCounts, checkDeliveries, checkStrays, type Observed } from './check-deliveries.ts';
import type { Disruption } from './check-results.ts';

const seconds = (...times: number[]) => times.map((time) => time * 1_000);
const during = (who: Disruption['who'], from: number, to = from) => ({
  who,
  from: from * 1_000,
  to: to * 1_000,
});
const ban = (why: Ban['why'], at: number) => ({ bans: [{ why, at: at * 1_000 }] });

const DELIVERED: Observed = {
  id: 'w',
  askedAt: 50_000,
  bans: [],
  arrivals: seconds(100),
  announcements: [],
  isRead: false,
  status: 'delivered',
};
const UNSENT = { arrivals: [] };

const judge = (fields: Partial<Observed>, disruptions: Disruption[] = []) =>
  checkDeliveries([{ ...DELIVERED, ...fields }], disruptions);
const kindsOf = (...given: Parameters<typeof judge>) => judge(...given).violations.map(({ kind }) => kind);

test.each<Partial<Observed>>([
  {},
  { isRead: true, status: 'read' },
  ban('withdrawn', 101),
  { ...UNSENT, ...ban('expired', 60), status: 'expired' },
  { ...UNSENT, ...ban('unwanted', 40), status: 'suppressed' },
  { ...UNSENT, refusedAs: 'failed', status: 'failed' },
])('a state that matches what the channel got passes: %j', (fields) => {
  expect(judge(fields)).toEqual({ repeated: 0, overtaken: 0, violations: [] });
});

test.each([undefined, 'pending', 'sent'])('the state %s is not final', (status) => {
  expect(kindsOf({ status })).toEqual(['delivery not final']);
});

test.each<[string, Partial<Observed>]>([
  ['delivered, and never arrived', UNSENT],
  ['delivered, after it was read', { isRead: true }],
  ['read, with no such status', { status: 'read' }],
  ['suppressed, and arrived', { ...ban('withdrawn', 101), status: 'suppressed' }],
  ['failed, for no reason', { ...UNSENT, status: 'failed' }],
  ['expired, when it was withdrawn', { ...UNSENT, ...ban('withdrawn', 60), status: 'expired' }],
])('a state is wrong if it is %s', (_, fields) => {
  expect(kindsOf(fields)).toEqual(['delivery unlike what the channel got']);
});

test.each(['expired', 'withdrawn', 'unwanted'] as const)('what is %s may arrive for 5 s more', (why) => {
  expect(judge(ban(why, 95))).toMatchObject({ overtaken: 1, violations: [] });
  expect(kindsOf(ban(why, 94.9))).toEqual([`sent though ${why}`]);
});

test('only a stall that a send in flight could have met gives it longer', () => {
  expect(kindsOf(ban('withdrawn', 80), [during(7, 82, 96)])).toEqual([]);
  expect(kindsOf(ban('withdrawn', 80), [during(7, 86, 99)])).toEqual(['sent though withdrawn']);
  expect(kindsOf(ban('withdrawn', 80), [during(7, 60, 74)])).toEqual(['sent though withdrawn']);
});

test('what was asked for after an opt-out was never in flight', () => {
  expect(kindsOf({ ...ban('unwanted', 98), askedAt: 99_000 })).toEqual(['sent though unwanted']);
});

test('the template that asks a user to write is unwanted too', () => {
  const fields = { ...UNSENT, ...ban('unwanted', 60), status: 'suppressed', announcements: seconds(100) };
  expect(kindsOf(fields)).toEqual(['sent though unwanted']);
});

test.each([
  ['ingest was killed just after the first', seconds(100, 112), [during(7, 101)]],
  ['a frozen worker woke and made the second', seconds(100, 106), [during(7, 88, 105.9)]],
  ['Postgres was away for long after the first', seconds(100, 115), [during('postgres', 101, 109)]],
  ['its commit waited until a kill', seconds(100, 120), [during('postgres', 101, 104), during(7, 108)]],
])('a send may be repeated if %s', (_, arrivals, disruptions) => {
  expect(judge({ arrivals }, disruptions)).toMatchObject({ repeated: 1, violations: [] });
});

test.each([
  ['nothing happened', seconds(100, 112), []],
  ['ingest was killed long after the first', seconds(100, 120), [during(7, 106)]],
  ['Postgres was away for a second', seconds(100, 102), [during('postgres', 100.5, 101.5)]],
  ['both came in the middle of a freeze', seconds(100, 102), [during(7, 92, 106)]],
  ['one crash had two repeats', seconds(100, 112, 113), [during(7, 101)]],
])('a repeat is a violation if %s', (_, arrivals, disruptions) => {
  expect(kindsOf({ arrivals }, disruptions)).toEqual(['sent twice, with no crash in flight']);
});

test("each of an outreach's counts must be the checker's own", () => {
  const recipients = [
    DELIVERED,
    { ...DELIVERED, arrivals: seconds(100, 112), isRead: true, isAnswered: true },
    ...['failed', 'suppressed', 'expired'].map((status) => ({ ...DELIVERED, ...UNSENT, status })),
  ];
  const arrived = { sent: 2, delivered: 2, read: 1, replied: 1 };
  const shown = { total: 5, pending: 0, ...arrived, failed: 1, suppressed: 1, expired: 1 };
  expect(checkCounts('o', shown, recipients)).toEqual([]);
  for (const [name, count] of Object.entries(shown))
    expect(checkCounts('o', { ...shown, [name]: count + 1 }, recipients)).toHaveLength(1);
});

test("a person must not get another's words", () => {
  expect(checkStrays('ana', ['w1x answered', 'w2x answered'], ['w1x'])).toEqual([
    { kind: 'sent to the wrong person', detail: 'ana got w2x answered' },
  ]);
});
