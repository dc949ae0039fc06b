import { marked } from '@recado/contracts';
import { expect, test } from 'vitest';
import { unmetQuestion } from '../src/events/question.ts';

const event = (author, parts, actions = {}) => ({ author, content: { parts }, actions });
const asked = marked(event('user', [{ text: 'Is there a sauna?' }]), { messageId: 'm' });

/** One round of calls of a tool, with these responses. */
const round = (name, responses, actions) => [
  event(
    'app',
    responses.map((_, id) => ({ functionCall: { id: `${id}`, name } })),
  ),
  event(
    'app',
    responses.map((response, id) => ({ functionResponse: { id: `${id}`, name, response } })),
    actions,
  ),
];

test.each([
  ['one of two lookups at once found nothing', [{ results: [] }, { results: [{}] }], true],
  ['the lookup failed', [{ error: 'The memory service did not answer.' }], undefined],
])('if %s', (_case, responses, foundNothing) => {
  expect(unmetQuestion([asked, ...round('faq_lookup', responses)], 'answered')?.foundNothing).toBe(
    foundNothing,
  );
});

test("a hand-off counts if the model asked for it, and not if it was the budget's", () => {
  expect(unmetQuestion([asked, ...round('handoff', [{}], { escalate: true })], 'handed_off')).toEqual({
    text: 'Is there a sauna?',
    foundNothing: false,
    handedOff: true,
  });
  expect(unmetQuestion([asked], 'handed_off')).toBeUndefined();
});
