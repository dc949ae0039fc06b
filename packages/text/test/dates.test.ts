import { expect, test } from 'vitest';
import { periodsIn } from '../src/index.ts';

const WEDNESDAY = new Date('2025-06-18T15:00Z');
const day = (time) => new Date(time).toISOString().slice(0, 10);
const read = (text) => periodsIn(text, WEDNESDAY).periods.map(({ from, to }) => `${day(from)} ${day(to)}`);

test.each([
  [
    '2024-03-08 2024-03-09',
    ['on 8 March, 2024', 'March 8th 2024', '8 de março de 2024', '8 de marzo del 2024', '2024-03-08'],
  ],
  ['2024-03-01 2024-04-01', ['in March 2024', 'em marco de 2024', 'en marzo de 2024']],
  ['2023-01-01 2024-01-01', ['in 2023', 'two years ago', 'há 2 anos', 'hace dos años']],
  ['2025-06-17 2025-06-18', ['yesterday', 'ontem', 'ayer', 'a day ago']],
  ['2025-06-16 2025-06-17', ['the day before yesterday', 'anteontem', 'last Monday', 'el lunes pasado']],
  ['2025-06-09 2025-06-16', ['last week', 'na semana passada', 'la semana pasada']],
  ['2025-06-01 2025-07-01', ['this month', 'neste mês', 'este mes']],
  ['2024-12-25 2024-12-26', ['25/12/2024', '12/25/2024']],
])('%s', (period, phrases) => {
  for (const phrase of phrases) expect(read(phrase), phrase).toEqual([period]);
});

test('a month with no year is that month in any recent year', () => {
  expect(read('em maio')).toEqual(expect.arrayContaining(['2025-05-01 2025-06-01', '2021-05-01 2021-06-01']));
});

test.each(['may I march', 'Marco said so', 'order 2023', 'open on Sunday', '99/99/2024'])(
  '"%s" names no time',
  (text) => expect(read(text)).toEqual([]),
);
