import { expect, test } from 'vitest';
import { markAway } from '../src/database/away.ts';
import { describeError } from '../src/log.ts';

test('an error is logged with its stack, unless it only says that the database is away', () => {
  const error = Object.assign(new Error('connect ECONNREFUSED'), { values: ['a secret'] });
  expect(describeError(error)).toEqual({
    message: error.message,
    stack: expect.stringContaining('log.test.ts'),
  });
  markAway(error);
  expect(describeError(error)).toEqual({ message: error.message });
});
