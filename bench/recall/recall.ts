import type { Api } from '@recado/testing';
import type { DataSet, Subject } from './data-sets.ts';
import { memoryOf, remember, settle, withRecado } from './recado.ts';

export interface Variant {
  embedding: object;
  /** The mode that every answer must name, so that no figure is taken with a part silently missing. */
  mode: 'keyword' | 'hybrid';
  embedderIsDown?: boolean;
}

const DEPTHS = [1, 5, 10];

const withoutAccents = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '');

/** One line of figures for each way of typing the questions. */
export function measureRecall({ name, subjects }: DataSet, variant: Variant): Promise<string[]> {
  return withRecado('embedded', variant, async ({ api, gemini }) => {
    if (variant.embedderIsDown) gemini.embedder = () => 503;
    for (const subject of subjects) await remember(api, subject);
    await settle(api);

    const lines = [await recallOf(api, subjects, variant, String)];
    if (name === 'FaQuAD')
      lines.push(`${await recallOf(api, subjects, variant, withoutAccents)}  (typed without accents)`);
    return lines;
  });
}

/** Recall@k is the mean share of a question's evidence among the first k results. */
async function recallOf(
  api: Api,
  subjects: Subject[],
  variant: Variant,
  typed: (text: string) => string,
): Promise<string> {
  const places: number[][] = [];
  for (const { user, questions } of subjects) {
    for (const { text, evidence } of questions) {
      const { mode, memories } = await api.search(memoryOf(user), typed(text));
      if (mode !== variant.mode)
        throw new Error(`A search was ${mode}, and should have been ${variant.mode}.`);
      const found = memories.map(({ eventId }: { eventId: string }) => eventId);
      places.push(evidence.map((id) => found.indexOf(id)));
    }
  }
  return DEPTHS.map((depth) => {
    const shares = places.map((at) => at.filter((place) => place >= 0 && place < depth).length / at.length);
    return `recall@${depth} ${((100 * shares.reduce((a, b) => a + b)) / shares.length).toFixed(1)}`;
  }).join('  ');
}
