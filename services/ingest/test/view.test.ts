import { expect, test } from 'vitest';
import { seenEvent } from '../src/users/view.ts';

const seen = (recado) =>
  seenEvent({
    id: 'e',
    author: 'shop',
    timestamp: 1,
    content: { role: 'model', parts: [{ text: 'Hi' }] },
    customMetadata: { recado },
  });

test('a malformed mark hides its event from the user', () => {
  for (const recado of [{ parentCall: 5 }, { writer: ['business'] }, 'marks'])
    expect(seen(recado)).toBeUndefined();
});

test('a user sees only the marks that are meant for them', () => {
  const { customMetadata } = seen({ status: 'answered', hookError: 'secret', usage: 'much', later: 1 });
  expect(customMetadata).toEqual({ recado: { status: 'answered' } });
});
