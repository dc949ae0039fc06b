import { problem } from '@recado/contracts';
import { expect, test } from 'vitest';
import { errorInWords } from '../browser/lib/words.ts';
import { findAlerts } from '../src/views/alerts.ts';

const silent = (...states) => [
  { service: 'agent', activity: null, copies: states.map((state) => ({ state, host: 'web', pid: 7 })) },
];

test.each([
  [silent(), false, 'The agent service is not running'],
  [silent('gone'), false, 'The agent service is not running'],
  [silent('gone', 'frozen'), false, 'The agent service is frozen'],
  [silent('there'), false, 'The agent service runs, but its database is away or too slow'],
  [silent('gone'), true, 'NATS is away'],
])('a service that is down is named by how its copies answer a ping (%#)', (readings, isCutOff, title) => {
  expect(findAlerts(readings, isCutOff).map((alert) => alert.title)).toEqual([title]);
});

test('two problems under one title each keep their start', () => {
  const problems = [problem('model', 'b answered 403', 2_000), problem('model', 'a answered 503', 1_000)];
  expect(findAlerts([{ service: 'agent', activity: { problems }, copies: [] }], false)).toEqual([
    {
      title: 'A model is failing',
      causes: [
        { detail: 'a answered 503', since: 1_000 },
        { detail: 'b answered 403', since: 2_000 },
      ],
    },
  ]);
});

test.each([
  ['has spent 85% of its budget of 5 for 2030-05', 'The budget of inn is nearly spent'],
  ['has reached its budget of 5 for 2030-05, so no model is called for it', 'The budget of inn is spent'],
])('an app that %s leads to its report', (detail, title) => {
  const problems = [problem('app', `The app "inn" ${detail}`, 1_000)];
  expect(findAlerts([{ service: 'reports', activity: { problems }, copies: [] }], false)).toMatchObject([
    { title, link: { href: '#/reports?app=inn&period=month' } },
  ]);
});

test.each([
  ['a sender is slowed to 300 messages an hour', 'A sender writes too fast'],
  ["messages were dropped, since 1000 of their sender's were waiting", 'A sender writes too fast'],
  ['requests fail verification and are refused', 'Messages are not being received'],
])('a channel on which %s is named for that', (detail, title) => {
  const problems = [problem('channel', `On the whatsapp channel of the app "inn", ${detail}`, 1_000)];
  expect(findAlerts([{ service: 'ingest', activity: { problems }, copies: [] }], false)).toMatchObject([
    { title },
  ]);
});

test("a provider's error is shown by its message, even if it was cut short", () => {
  const error =
    'Gemini answered 429: {"error":{"code":429,"message":"Quota \\"day\\" is spent.\\nSee the con';
  expect(errorInWords(error)).toBe('Gemini answered 429: Quota "day" is spent. See the con');
  expect(errorInWords('The webhook answered 500')).toBe('The webhook answered 500');
});
