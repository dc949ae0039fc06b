import fc from 'fast-check';
import { expect, test } from 'vitest';
import { keywordIn } from '../src/identities/keywords.ts';
import { SENT, sumUp, withNews } from '../src/replies/pieces.ts';

const [DELIVERED, READ, FAILED] = ['delivered', 'read', 'failed'].map((status) => ({ status }));
const HELD = { status: 'pending', heldUntil: 1 };

test("a piece ends the same in whatever order, and however often, the send's answer and its reports come", () => {
  const reports = fc.tuple(fc.subarray([DELIVERED, READ]), fc.constantFrom([], [FAILED], [HELD]));
  const inAnyOrder = reports.chain(([arrivals, bounce]) => {
    const all = [SENT, ...arrivals, ...bounce];
    const order = fc.shuffledSubarray([...all, ...all], { minLength: 2 * all.length });
    return fc.tuple(order, fc.constant(arrivals.at(-1) ?? bounce[0] ?? SENT));
  });
  fc.assert(
    fc.property(inAnyOrder, ([news, end]) => {
      expect(news.reduce((piece, one) => withNews(piece, one), undefined)).toEqual(end);
    }),
    { seed: 1 },
  );
});

test('a delivery is lost if a piece is, waits while its turn or a piece does, and is otherwise its slowest piece', () => {
  const statusOf = (pieces, isOpen) => sumUp({ byId: { ...pieces }, isOpen })?.status;
  expect([
    statusOf([READ, FAILED], true),
    statusOf([READ], true),
    statusOf([READ, HELD]),
    statusOf([READ, DELIVERED]),
    statusOf([]),
  ]).toEqual(['failed', 'pending', 'pending', 'delivered', undefined]);
});

test('a keyword is the whole message, in any case and with any accents', () => {
  expect(['STOP', ' /stop ', 'Pare!', 'BAJA.', 'cancelar inscrição', 'Opt-out'].map(keywordIn)).toEqual(
    Array(6).fill('stop'),
  );
  expect(['Start', 'COMEÇAR', 'alta'].map(keywordIn)).toEqual(Array(3).fill('start'));
  expect(['stop?', "don't stop", 'cancel', 'cancelar', 'não', ''].map(keywordIn).filter(Boolean)).toEqual([]);
});
