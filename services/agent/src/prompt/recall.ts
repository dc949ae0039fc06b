// What to ask memory on a turn, and which of its answers are worth their tokens.
import {
  type Answer,
  type Briefing,
  type Event,
  isNote,
  marksOf,
  type ProfileEntry,
  partsOf,
  type RecalledPassage,
  textOf,
} from '@recado/contracts';
import { cut, fold, keywordsOf } from '@recado/text';
import { lastProfileIn } from './briefing.ts';
import { tokensOfText } from './tokens.ts';
import { isToldToModel } from './window.ts';

type Hit = Answer<'memory.recall'>['memories'][number];

/** A message with fewer keywords leans on those before it. */
const SELF_CONTAINED = 4;
const CONTEXT_MESSAGES = 3;
const CONTEXT_CHARS = 300;

const PASSAGES = 5;
/** Of the best score. */
const RELEVANT = 0.4;
const RECALL_TOKENS = 1_000;
const PROFILE_TOKENS = 2_000;
const MIN_TOKENS = 100;

const wordsOf = (event: Event): string =>
  textOf(
    partsOf(event).filter((part) => !isNote(part)),
    '\n',
  );

/** Each has a quarter of a small window. */
const shareOf = (budget: number, most: number): number =>
  Math.max(MIN_TOKENS, Math.min(most, Math.floor(budget / 4)));

export function queryOf(window: Event[][]): string {
  const message = (window.at(-1) ?? []).filter(isToldToModel).map(wordsOf).join('\n');
  if (keywordsOf(cut(message, CONTEXT_CHARS)).length >= SELF_CONTAINED) return message;
  const before = window
    .slice(-1 - CONTEXT_MESSAGES, -1)
    .flat()
    .map(wordsOf)
    .filter(Boolean);
  return [...before.slice(-CONTEXT_MESSAGES).map((text) => cut(text, CONTEXT_CHARS)), message]
    .join('\n')
    .trim();
}

/** The best hits that the window lacks. Those that it was shown still take their places, so a topic is not mined. */
export function passagesFor(hits: Hit[], window: Event[], budget: number): RecalledPassage[] | undefined {
  const ids = new Set(window.map(({ id }) => id));
  const said = new Set(hits.length > 0 ? window.map((event) => fold(wordsOf(event))) : []);
  const others = hits.filter(({ eventId, text }) => !ids.has(eventId) && !said.has(fold(text)));
  const relevant = others
    .slice(0, PASSAGES)
    .filter(({ score }) => score >= RELEVANT * (others[0]?.score ?? 0));

  const room = shareOf(budget, RECALL_TOKENS);
  const shown = new Set(
    window.flatMap((event) => marksOf(event).briefing?.recalled ?? []).map(({ text }) => text),
  );
  const passages = relevant.flatMap(({ timestamp, author, text: whole }) => {
    const text = cut(whole, Math.floor((whole.length * room) / Math.max(room, tokensOfText(whole))));
    if (shown.has(text)) return [];
    shown.add(text);
    return { date: timestamp.slice(0, 10), author, text };
  });
  const fitting = thatFit(passages, room);
  return fitting.length > 0 ? fitting : undefined;
}

/** A passage is the start of its hit's text. */
export const whyRecalled = (passages: RecalledPassage[], hits: Hit[]): Briefing['why'] =>
  passages.map(({ date, author, text }) => {
    const hit = hits.find(
      (hit) => hit.author === author && hit.timestamp.startsWith(date) && hit.text.startsWith(text),
    );
    return { sessionId: hit?.sessionId ?? '', score: hit?.score ?? 0, words: hit?.why?.words ?? [] };
  });

/** Nothing, if the window has it already. Where not all entries fit, people's come first, and then the newest. */
export function profileFor(entries: ProfileEntry[], window: Event[], budget: number): string[] | undefined {
  const lines = entries.map(({ since, text, source }) => ({
    source,
    text: `${since.slice(0, 10)}: ${text}`,
  }));
  const ranked = lines
    .toReversed()
    .sort((a, b) => Number(b.source === 'person') - Number(a.source === 'person'));
  const fitting = thatFit(ranked, shareOf(budget, PROFILE_TOKENS));
  const profile = lines.filter((line) => fitting.includes(line)).map(({ text }) => text);
  return JSON.stringify(profile) === JSON.stringify(lastProfileIn(window) ?? []) ? undefined : profile;
}

/** The first is taken whatever its size. */
function thatFit<Item extends { text: string }>(items: Item[], tokens: number): Item[] {
  let room = tokens;
  return items.filter(({ text }, index) => {
    const fits = index === 0 || tokensOfText(text) <= room;
    if (fits) room -= tokensOfText(text);
    return fits;
  });
}
