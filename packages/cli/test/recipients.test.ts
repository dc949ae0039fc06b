import { expect, test } from 'vitest';
import { readRecipients } from '../src/files/recipients.ts';

const read = (csv, options = {}) => readRecipients(csv, { text: 'Hi {{name}}', hasPhones: true, ...options });
const pairs = (...args) => read(...args).recipients.map(({ to, params }) => [to, ...params]);

test.each([
  'name,phone\nAna,+55 11 99999-0100',
  'Patients by phone;;\n;;\nNAME;Telefone;Notes\n\nAna;5511999990100;late\n;;\n',
  "sep=\t\nWhatsApp number\tName\n'005511999990100\tAna",
  'phone,name\n"=""+5511999990100""",Ana\nphone,name',
  'landline phone,mobile,name\n+551133330100,"5,511,999,990,100.00", Ana ',
])('%j reads like a clean file', (csv) => {
  expect(pairs(csv)).toEqual([['+5511999990100', 'Ana']]);
});

test('a wrong row is left out and named, and the others stay', () => {
  const { recipients, wrong } = read(
    'name,phone\nAna,5.51199E+12\n,+12025550101\nBea,123\nCid,\nDan, Jr,+12025550101\nEva,customer-7',
  );
  expect(recipients).toMatchObject([{ to: 'customer-7', line: 7 }]);
  expect(wrong.map(({ line, fault }) => `${line} ${fault}`)).toEqual(
    [
      /^2 .*as text/,
      /^3 .*"name" is blank/,
      /^4 123 is no phone/,
      /^5 .*no recipient/,
      /^6 .*more cells/,
    ].map((one) => expect.stringMatching(one)),
  );
});

test("national numbers need their country, since one may be a stranger's abroad", () => {
  const csv = 'name,phone\nAna,51999990100\nBea,11999990100\nCid,5521999990100';
  expect(() => read(csv)).toThrow(/line 3.*--country/);
  expect(pairs(csv, { country: 'BR' }).map(([to]) => to)).toEqual([
    '+5551999990100',
    '+5511999990100',
    '+5521999990100',
  ]);
});

test('placeholders name columns, or count them where that is not in doubt', () => {
  const csv = 'phone,Día,name,state.visit\n+12025550101,lunes,Ana,7';
  expect(read(csv, { text: '{{ Name }}, {{dia}}, {{name}}' })).toMatchObject({
    text: '{{1}}, {{2}}, {{1}}',
    recipients: [{ params: ['Ana', 'lunes'], state: { visit: '7' } }],
  });
  expect(pairs(csv, { text: '{{2}} {{1}}' })).toEqual([['+12025550101', 'lunes', 'Ana']]);
  expect(() => read(csv, { text: 'Hi {{1}}' })).toThrow('{{Día}}, {{name}}');
  expect(() => read('name\nAna')).toThrow('No row names the column');
});
