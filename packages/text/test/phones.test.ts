import { expect, test } from 'vitest';
import { parsePhone, phoneForms } from '../src/phones.ts';

test.each([
  ['+55 (11) 99999-0100', '5511999990100'],
  ['(+55) 11 9999-0100', '551199990100'],
  ['0044 20 7946 0100', '442079460100'],
  ['+44 (0)20 7946 0100', '442079460100'],
  ['\u202a+1 202‑555‑0101\u202c', '12025550101'],
  ['tel:+1.202.555.0101', '12025550101'],
  ['+52 1 55 5555 0100', '5215555550100'],
  ['5491155550100', '5491155550100'],
  ['(11) 99999-0100', undefined],
  ['+1 202 555 0101 ext. 7', undefined],
  ['+12025550101, +12025550102', undefined],
  ['12', undefined],
])('%j is %s', (written, digits) => {
  expect(parsePhone(written)).toBe(digits);
});

test("both forms of a mobile number are known from either, and a landline's or another country's has one", () => {
  for (const forms of [
    ['551199990100', '5511999990100'],
    ['541155550100', '5491155550100'],
    ['525555550100', '5215555550100'],
  ])
    expect(forms.map(phoneForms)).toEqual([forms, forms]);
  expect(['551133330100', '12025550101'].flatMap(phoneForms)).toEqual(['551133330100', '12025550101']);
});
