import type { Api } from '@recado/testing';
import { CONDITIONS, type Condition } from './conditions.ts';
import type { DataSet, Subject } from './data-sets.ts';
import { memoryPath, remember, settle, withRecado } from './recado.ts';

export interface Variant {
  embedding: object;
  /** The mode that every answer must name, so that no figure is taken with a part silently missing. */
  mode: 'keyword' | 'hybrid';
  embedderIsDown?: boolean;
}

const DEPTHS = [10, 5, 1];

export function measureRecall(
  { name, subjects }: DataSet,
  variant: Variant,
  bin?: string,
): Promise<string[]> {
  return withRecado('embedded', { ...variant, bin }, async ({ api, gemini }) => {
    if (variant.embedderIsDown) gemini.embedder = () => 503;
    for (const stored of new Set(CONDITIONS[name].map((condition) => condition.stored)))
      for (const subject of subjects) await remember(api, stored(subject));
    await settle(api);

    const lines: string[] = [];
    for (const condition of CONDITIONS[name])
      lines.push(condition.name.padEnd(21) + (await scoreRecall(api, subjects, variant, condition)));
    return lines;
  });
}

/** Recall@k is the mean share of a question's evidence among the first k results. */
async function scoreRecall(
  api: Api,
  subjects: Subject[],
  variant: Variant,
  { stored, typed }: Condition,
): Promise<string> {
  const places: number[][] = [];
  for (const { user, questions } of subjects.map(stored)) {
    for (const { text, evidence } of questions) {
      const { mode, memories } = await api.search(memoryPath(user), typed(text));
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
