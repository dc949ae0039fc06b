import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupAlike } from '../src/knowledge/grouping.ts';

const grouped = async (texts) =>
  (await groupAlike(texts.map((text) => ({ text })))).map((wordings) =>
    wordings.flatMap(({ items }) => items.map(({ text }) => text)),
  );

test.each([
  ['Do you have parking?', 'do you have PARKING', 'Hi, is there parking at the hotel?', 'Where can I park?'],
  ['Are dogs allowed?', 'Good morning! I would like to know if you allow a dog, thanks'],
  ['What is the Wi-Fi password?', 'wifi password please'],
  ['What time is check-in?', 'what time is check in'],
  ['Vocês aceitam cachorro?', 'Bom dia, gostaria de saber se aceita cachorros', 'voces aceitam cachorro'],
  ['Qual é o prazo de entrega?', 'Olá, quais os prazos das entregas?'],
  [
    '¿Tienen estacionamiento?',
    'Hola, ¿hay estacionamientos?',
    'Quisiera saber si tiene estacionamiento gratis',
  ],
  ['¿Aceptan mascotas?', 'Buenas tardes, se acepta mascota?'],
  ['有停车场吗', '有停车场吗？'],
])('"%s" is one group with its other wordings', async (...texts) =>
  expect(await grouped(texts)).toHaveLength(1),
);

test.each([
  ['What time does the pool open?', 'What time does the gym open?'],
  ['What time is check in?', 'What time is check out?'],
  ['Do you allow dogs?', 'Do you allow smoking?'],
  ['Parking?', 'My car was scratched in the parking garage last night'],
  ['Vocês aceitam pix?', 'Vocês aceitam cachorro?'],
  ['¿A qué hora abre la piscina?', '¿A qué hora abre el gimnasio?'],
  ['Hello?', 'Thanks', '👍', '👎'],
])('"%s" stays apart from what asks something else', async (...texts) =>
  expect(await grouped(texts)).toHaveLength(texts.length),
);

test('the commonest group comes first, under its commonest wording', async () => {
  const texts = ['Is there a sauna?', 'Any free parking?', 'Is there parking?', 'is there parking'];
  expect(await grouped(texts)).toEqual([[texts[2], texts[3], texts[1]], [texts[0]]]);
});

test('a group does not drift from one topic to the next', async () => {
  expect(
    await grouped(['parking', 'parking price', 'parking price breakfast', 'price breakfast']),
  ).toHaveLength(2);
});

test('every question is in one group, whatever it holds', async () => {
  const word = fc.oneof(
    fc.constantFrom('pool', 'pools', 'open', 'the', 'olá', '?'),
    fc.string({ unit: 'binary' }),
  );
  const question = fc.array(word, { maxLength: 5 }).map((words) => words.join(' '));
  await fc.assert(
    fc.asyncProperty(fc.array(question), async (texts) => {
      expect((await grouped(texts)).flat().sort()).toEqual(texts.toSorted());
    }),
    { seed: 1 },
  );
});
