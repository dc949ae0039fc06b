import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyse, keywordsOf, termsOf } from '../src/index.ts';

const finds = (query, stored) => termsOf(query).some((term) => analyse(stored).frequencies.has(term));

test.each([
  ['painting', 'I painted it for my sister'],
  ['adoption', 'They will adopt in the spring'],
  ['buy', 'I bought it at the fair'],
  ['aquele tenis', 'Tênis PRETO'],
  ['informacao', 'as informações do pedido'],
  ['hotel', 'dois hotéis na praia'],
  ['viagem', 'as minhas viagens de verão'],
  ['trocar', 'eu troquei o par ontem'],
  ['botas', 'bota'],
  ['pantalon', 'los pantalones de lana'],
  ['devolución', 'las devoluciones en la tienda'],
  ['comprar', 'ellos compraron una casa'],
  ['luz', 'las luces del patio'],
  ['shoes', 'eu quero um par de shoes'],
  ['Nike', '我想买Nike鞋'],
  ['鞋', '我想买Nike运动鞋'],
  ['スニーカー', '黒いスニーカーを買いました'],
  ['신발', '검은 신발을 샀어요'],
  ['รองเท้า', 'ฉันอยากซื้อรองเท้าสีดำ'],
  ['черные кроссовки', 'доволен кроссовками'],
  ['जूते', 'मुझे काले जूते चाहिए'],
  ['كتاب', 'كِتَاب'],
  ['strasse', 'Straße'],
  ['ab1234', 'pedido AB-1234'],
  ['AB-1234', 'pedido ＡＢ１２３４'],
  ['12345678900', 'CPF 123.456.789-00'],
  ['wifi', 'the Wi-Fi password'],
  ['C++', 'I write c++.'],
  ['M', 'my size is M'],
])('"%s" finds "%s"', (query, stored) => expect(finds(query, stored)).toBe(true));

test.each([
  ['c++', 'I write C and C#'],
  ['care', 'I sold the car to my sister'],
  ['35', 'version 3.5'],
  ['M', "I'm sure it's what they don't want"],
  ['what is the', 'what is the time'],
  ['法国的首都是哪里', '这是我的鞋'],
])('"%s" does not find "%s"', (query, stored) => expect(finds(query, stored)).toBe(false));

test('any text is found by each of its keywords, under terms that the index can hold', () => {
  const unit = fc.oneof(
    fc.string({ unit: 'grapheme', maxLength: 3 }),
    fc.constantFrom(' the ', ' de ', '-', 'ção', '\0'),
  );
  fc.assert(
    fc.property(fc.array(unit, { maxLength: 30 }), (pieces) => {
      const text = pieces.join('');
      const { frequencies, length } = analyse(text);
      expect(length).toBe(keywordsOf(text).length);
      expect(termsOf(text)).toEqual(expect.arrayContaining([...frequencies.keys()]));
      for (const term of frequencies.keys()) expect(term).toMatch(/^[^\s\0]{1,65}$/u);
    }),
    { seed: 1 },
  );
});
