// Groups questions that ask the same, by their keywords' stems. It knows no synonyms, and does not translate.
import { setImmediate } from 'node:timers/promises';
import { fold, keywordsOf, stemsOf } from '@recado/text';

/** Greetings, thanks and ways of asking, in English, Portuguese and Spanish. They say nothing of the topic. */
const FILLER = new Set(
  `hi hello hey dear please pls thanks thank sorry excuse ok okay know tell like want need wonder wondering ask question
  get got available possible guys anyone someone
  oi ola favor obrigado obrigada desculpe gostaria queria quero preciso saber dizer informar pergunta duvida pode podem
  poderia poderiam posso possivel disponivel existe vc vcs ai aqui pro
  hola buenas gracias perdon disculpe quisiera quiero gustaria necesito decir decirme pregunta duda puede pueden puedo
  podria podrian posible disponible tiene tienen tienes ustedes si`.split(/\s+/),
);
const GREETING =
  /\b(?:good (?:morning|afternoon|evening)|bom dia|boa (?:tarde|noite)|tudo bem|buen[oa]s (?:dias|tardes|noches))\b/g;
/** "In" is a stop word, so "check in" would be a part of "check out". */
const PHRASAL_VERB = /\b(check|log|sign) (in|out|up)\b/g;
const HYPHEN = /(?<=\p{L})-(?=\p{L})/gu;
/** Only a question's beginning is compared, which bounds the time that grouping takes. */
const COMPARED_CHARS = 300;
const MAX_KEYWORDS = 24;
/** After this many wordings, the event loop gets a turn, so that no customer waits for the page. */
const AT_ONCE = 50;

export interface Wording<Item> {
  text: string;
  items: Item[];
}

interface Group<Item> {
  /** Of its first wording, with which every other is compared. So a group cannot drift from one topic to the next. */
  topics: number[];
  wordings: Wording<Item>[];
}

/** Gives the groups, and each one's wordings, with the commonest first. Items keep their order within a wording. */
export async function groupAlike<Item extends { text: string }>(items: Item[]): Promise<Wording<Item>[][]> {
  const topicsIn = topicReader();
  const wordings: { wording: Wording<Item>; topics: number[] }[] = [];
  for await (const wording of withPauses(byWording(items)))
    wordings.push({ wording, topics: topicsIn(wording.text) });
  wordings.sort(
    (a, b) => b.wording.items.length - a.wording.items.length || a.topics.length - b.topics.length,
  );

  const groups: Group<Item>[] = [];
  const placesByTopic = new Map<number, number[]>();
  for await (const { wording, topics } of withPauses(wordings)) {
    const closest = findClosest(topics, groups, placesByTopic);
    if (closest) closest.wordings.push(wording);
    else {
      for (const topic of topics) append(placesByTopic, topic, groups.length);
      groups.push({ topics, wordings: [wording] });
    }
  }

  const size = (group: Wording<Item>[]): number => group.reduce((sum, { items }) => sum + items.length, 0);
  return groups.map((group) => group.wordings).sort((a, b) => size(b) - size(a));
}

async function* withPauses<T>(all: T[]): AsyncGenerator<T> {
  for (const [at, one] of all.entries()) yield at % AT_ONCE === 0 ? setImmediate(one) : one;
}

function findClosest<Item>(
  topics: number[],
  groups: Group<Item>[],
  placesByTopic: Map<number, number[]>,
): Group<Item> | undefined {
  const shared = new Uint8Array(groups.length);
  const candidates: number[] = [];
  for (const topic of topics)
    for (const place of placesByTopic.get(topic) ?? [])
      if ((shared[place] as number)++ === 0) candidates.push(place);

  let closest: Group<Item> | undefined;
  let best = 0;
  for (const place of candidates) {
    const group = groups[place] as Group<Item>;
    const score = likeness(shared[place] as number, topics.length, group.topics.length);
    if (score > best) [closest, best] = [group, score];
  }
  return closest;
}

/**
 * The share of two questions' keywords that both have, or 0 if they are not alike. One that only adds words may add as
 * many again. If each has words of its own, as "when does the pool open" and "when does the gym open", more must be shared.
 */
function likeness(shared: number, ofOne: number, ofOther: number): number {
  const share = shared / (ofOne + ofOther - shared);
  return share >= (shared === Math.min(ofOne, ofOther) ? 1 / 2 : 2 / 3) ? share : 0;
}

/** Texts that differ only in case, accents, spaces and punctuation are one wording. */
function byWording<Item extends { text: string }>(items: Item[]): Wording<Item>[] {
  const same = new Map<string, Item[]>();
  for (const item of items)
    append(
      same,
      fold(item.text)
        .replace(/[\s\p{P}]+/gu, ' ')
        .trim(),
      item,
    );
  return [...same.values()].map((some) => ({ text: (some[0] as Item).text, items: some }));
}

/** Numbers the keywords of texts. Words that share a stem in any language get the same number. */
function topicReader(): (text: string) => number[] {
  const byWord = new Map<string, number>();
  const byStem = new Map<string, number>();
  function topicOf(word: string): number {
    const stems = stemsOf(word);
    const topic = stems.map((stem) => byStem.get(stem)).find((known) => known !== undefined) ?? byWord.size;
    for (const stem of stems) if (!byStem.has(stem)) byStem.set(stem, topic);
    byWord.set(word, topic);
    return topic;
  }
  return (text) => {
    const plain = fold(text.slice(0, COMPARED_CHARS))
      .replace(GREETING, ' ')
      .replace(PHRASAL_VERB, '$1$2')
      .replace(HYPHEN, '');
    const words = [...new Set(keywordsOf(plain))].filter((word) => !FILLER.has(word)).slice(0, MAX_KEYWORDS);
    return [...new Set(words.map((word) => byWord.get(word) ?? topicOf(word)))];
  };
}

function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  if (!lists.get(key)?.push(value)) lists.set(key, [value]);
}
