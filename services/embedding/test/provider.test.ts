import { ModelError } from '@recado/models';
import { expect, test } from 'vitest';
import { Provider } from '../src/provider.ts';
import { fallbackVector } from '../src/vector.ts';
import { withoutMemory } from './outages.ts';

function providerOf(embed) {
  const batches = [];
  const embedder = { name: 'm', batchSize: 4, embed: async (texts) => batches.push(texts) && embed(texts) };
  const provider = new Provider(embedder, 2, withoutMemory);
  return { batches, provider, embed: async (texts) => (await provider.embed(texts, 'document')).embedded };
}
const unit = [0.6, 0.8];

test('texts go in batches, blank ones never, and vectors come back at unit length', async () => {
  const { embed, batches } = providerOf((texts) => texts.map(() => [3, 4]));
  expect(await embed(['a', ' ', 'b', 'c', 'd', 'e'])).toEqual([unit, 'blank', unit, unit, unit, unit]);
  expect(batches).toEqual([['a', 'b', 'c', 'd'], ['e']]);
});

test('a text that the provider rejects fails alone', async () => {
  const { embed } = providerOf((texts) => {
    if (texts.includes('bad')) throw new ModelError('rejected', 'no');
    return texts.map(() => unit);
  });
  expect(await embed(['a', 'bad', 'c'])).toEqual([unit, 'rejected', unit]);
});

test('one vector for three texts is given to none of them unasked', async () => {
  const { embed } = providerOf(([first]) => [first === 'a' ? [1, 0] : [0, 1]]);
  expect(await embed(['a', 'b', 'c'])).toEqual([
    [1, 0],
    [0, 1],
    [0, 1],
  ]);
});

test.each([[[1, 2, 3]], [[1, Number.NaN]], [[1, null]], [[0, 0]], [[]]])(
  '%j is no vector, and counts as an outage',
  async (values) => {
    const { provider } = providerOf(() => [values]);
    expect(await provider.embed(['a'], 'document')).toEqual({
      embedded: ['unavailable'],
      outage: expect.any(Error),
    });
  },
);

test('the fallback vector has the right size and unit length, and depends only on its text', () => {
  const [blank, again, other] = ['', '', 'a'].map((text) => fallbackVector(text, 1536));
  expect(blank).toHaveLength(1536);
  expect(Math.hypot(...blank)).toBeCloseTo(1);
  expect(again).toEqual(blank);
  expect(other).not.toEqual(blank);
});
