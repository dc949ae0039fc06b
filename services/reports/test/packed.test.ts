import { addCounts, duration } from '@recado/contracts';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addPacked, pack, unpack } from '../src/packed.ts';

const histogram = fc.option(fc.nat(10 ** 9).map(duration), { nil: undefined });
const counts = fc.record({ messages: fc.nat(9), firstReply: histogram, handoffWait: histogram });

test('counts that are added in a stored row have the same sum as ever', () => {
  fc.assert(
    fc.property(fc.array(counts), (all) => {
      const stored = all.reduce((row, one) => JSON.stringify(addPacked(JSON.parse(row), pack(one))), '{}');
      expect(unpack(JSON.parse(stored))).toEqual(
        all.reduce((sum, one) => addCounts(sum, one), { firstReply: {}, handoffWait: {} }),
      );
    }),
    { seed: 1 },
  );
});
