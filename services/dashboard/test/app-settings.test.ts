import { expect, test } from 'vitest';
import { z } from 'zod';
import { changesBetween, merged } from '../browser/pages/apps/changes.ts';
import { asShown, faultsIn, labelAt, membersOf, rootOf } from '../browser/pages/apps/schema.ts';

const Address = z.object({ street: z.string() }).meta({ id: 'Address' });
const form = {
  secretPaths: ['pins'],
  schema: z.toJSONSchema(
    z.object({
      phoneNumberId: z.string().nullable(),
      homeURL: z.url().optional(),
      address: Address.optional(),
      isOpen: z.boolean(),
      pins: z.array(z.string()),
      rooms: z.array(z.object({ hasSink: z.boolean() })),
      either: z.union([z.string(), z.number()]).optional(),
      pair: z.tuple([z.string(), z.number()]).optional(),
    }),
    { io: 'input' },
  ),
};

test('each setting gets a label and a kind of field, and JSON where no other fits', () => {
  expect(membersOf(form, rootOf(form)).map(({ label, kind }) => `${label}: ${kind}`)).toEqual([
    'Phone number id: text',
    'Home URL: text',
    'Address: group',
    'Is open: boolean',
    'Pins: list',
    'Rooms: list',
    'Either: json',
    'Pair: json',
  ]);
  expect([labelAt(form, 'address.street'), labelAt(form, 'gone')]).toEqual(['Address › Street', 'gone']);
});

test('what is sent has the required blanks, no untouched secret, and no setting that the template has lost', () => {
  expect(asShown(form, { gone: 1, rooms: [undefined] })).toStrictEqual({
    phoneNumberId: null,
    isOpen: false,
    rooms: [{ hasSink: false }],
  });
});

test('a refusal is split by setting', () => {
  expect([
    ...faultsIn('settings.a.0: one; or two; settings.b: expected string, received undefined.'),
  ]).toEqual([
    ['a.0', 'one; or two.'],
    ['b', 'It is missing.'],
  ]);
  expect(faultsIn("the template's app.model: unknown.").size).toBe(0);
});

test('changes are found setting by setting, and two sets of them are merged', () => {
  const start = { fee: 1, crm: { host: 'a', port: 1 }, hours: '9-5' };
  const mine = { fee: 2, crm: { port: 1, host: 'mine' } };
  expect(changesBetween(start, mine).map(({ path }) => path)).toEqual(['fee', 'crm.host', 'hours']);
  expect(changesBetween({}, { crm: {} })).toEqual([{ path: 'crm', after: {} }]);
  expect(merged(start, mine, { ...start, fee: 3, crm: { host: 'a', port: 2 }, more: true })).toEqual({
    fee: 2,
    crm: { host: 'mine', port: 2 },
    more: true,
  });
});
