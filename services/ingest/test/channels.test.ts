import { Hopeless, RetryLater } from '@recado/platform';
import { describe, expect, test } from 'vitest';
import { afterNews, isWithBot, UNHEARD_OF } from '../src/channels/chatwoot/custody.ts';
import { afterFailure } from '../src/channels/deliver.ts';
import { openChannels } from '../src/channels/open.ts';
import { failureOf } from '../src/channels/request.ts';

const HOUR = 3_600_000;
const url = 'http://127.0.0.1:1';

test.each([
  [{ slack: { botToken: '', appToken: 'xapp-1' } }, 'App "shop": channels.slack.botToken is not set'],
  [{ slack: { botToken: 'hush\n' } }, 'channels.slack needs signingSecret for the Events API, or appToken'],
  [
    { slack: { botToken: 'hush', appToken: 'xoxb-hush' } },
    'channels.slack.appToken must be an app-level token',
  ],
  [
    { chatwoot: { url, accountId: 1, botToken: 'hush' } },
    'channels.chatwoot needs webhookSecret, or urlToken',
  ],
  [{ chatwoot: { url, accountId: Number.NaN, botToken: 'hush' } }, 'channels.chatwoot.accountId must be'],
  [{ webhook: { url: 'https://me:hush@a.example', secret: 'hush' } }, /url must be.*secret must be "whsec_"/],
])('a setting that is wrong is named, and no secret is shown: %j', async (channels, line) => {
  const { message } = await openChannels({ shop: { channels } }).catch((error) => error);
  expect(message).toMatch(line);
  expect(message).not.toContain('hush');
});

test('an outage is waited out for a day, at least once a minute, and a refusal not at all', () => {
  const after = (status, ageMs, retryAfter) => afterFailure(failureOf('It', status, retryAfter), ageMs);
  expect([0, 20_000, 23 * HOUR].map((age) => after(503, age).delayMs)).toEqual([1_000, 5_000, 60_000]);
  expect(after(503, 23 * HOUR)).toBeInstanceOf(RetryLater);
  expect(after(429, 0, '120').delayMs).toBe(120_000);
  expect(after(429, 0, new Date(Date.now() + 48 * HOUR).toUTCString()).delayMs).toBe(HOUR);
  for (const failure of [after(503, 25 * HOUR), after(404, 0), after(302, 0)])
    expect(failure).toBeInstanceOf(Hopeless);
});

describe("Chatwoot's webhooks, out of order", () => {
  const hello = { status: 'pending', at: 1, customerMessage: 1 };
  const after = (...news) =>
    news.reduce(({ custody }, item) => afterNews(custody, item), { custody: UNHEARD_OF });

  test('a late message does not take the conversation from a person', () => {
    const { answer, custody } = after({ status: 'open', at: 2 }, hello);
    expect([answer, isWithBot(custody)]).toEqual([false, false]);
  });

  test('a late "resolved" does not silence the answer to what followed it', () => {
    const { custody } = after(hello, { ...hello, at: 3, customerMessage: 2 }, { status: 'resolved', at: 2 });
    expect([custody.round, isWithBot(custody)]).toEqual([1, true]);
  });

  test("a person's late answer silences the bot, unless the conversation was resolved since", () => {
    const answered = { status: 'pending', at: 2, personAnswered: true };
    const again = { ...hello, at: 4, customerMessage: 3 };
    expect(isWithBot(after(hello, again, answered).custody)).toBe(false);
    expect(isWithBot(after(hello, { status: 'resolved', at: 3 }, again, answered).custody)).toBe(true);
  });
});
