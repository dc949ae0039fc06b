// What is searchable in a session or a document, cut into passages.
import {
  callsBehind,
  callsOf,
  type Event,
  marksOf,
  partsOf,
  resultsOf,
  screenedOutIn,
  textOf,
  unansweredIn,
} from '@recado/contracts';
import { chunk, clean, cut, describe } from '@recado/text';

export const PASSAGE_CHARS = 1_200;
const HEADING_CHARS = 300;
/** About a megabyte. The rest of an event is archived, but not searchable. */
const PASSAGES_PER_EVENT = 1_000;

/** For each event: what was said, and each tool result under the call that asked for it. Thoughts are left out. */
export function passagesOfEvents(events: Event[]): Map<Event, string[]> {
  const callBehind = callsBehind(events);
  const unanswered = unansweredIn(events);
  const hidden = new Set([...blockedIn(events), ...screenedOutIn(events)]);
  const heading = (name: string, args: unknown): string =>
    `${name}(${describe(args).replaceAll('\n', '; ')})`;

  return new Map(
    events.map((event) => {
      if (hidden.has(event)) return [event, []];
      const said = passagesOf('', textOf(partsOf(event), '\n'));
      const results = resultsOf(event).map((result) =>
        passagesOf(heading(result.name, callBehind(result)?.args), describe(result.response)),
      );
      const calls = callsOf(event)
        .filter((call) => unanswered.has(call))
        .map(({ name, args }) => passagesOf('', heading(name, args)));
      return [event, withinLimit([said, ...results, ...calls])];
    }),
  );
}

/** The events of a blocked prompt: those after the turn's last tool call. Recalling them would block later prompts too. */
function blockedIn(events: Event[]): Set<Event> {
  return new Set(
    events.flatMap((last) => {
      if (marksOf(last).error !== 'prompt_blocked') return [];
      const turn = events.filter(
        (event) => event.invocationId === last.invocationId && event.branch === last.branch,
      );
      return turn.slice(turn.findLastIndex((event) => callsOf(event).length > 0) + 1);
    }),
  );
}

/** The first passages of each text, so that one huge result does not hide those beside it. */
function withinLimit(texts: string[][]): string[] {
  const fairShare = Math.floor(PASSAGES_PER_EVENT / texts.length);
  let spare = texts.reduce((left, { length }) => left - Math.min(length, fairShare), PASSAGES_PER_EVENT);
  return texts.flatMap((passages) => {
    const taken = passages.slice(0, fairShare + spare);
    spare -= Math.max(0, taken.length - fairShare);
    return taken;
  });
}

/** Every chunk of the body repeats the heading, so that each makes sense alone. */
function passagesOf(heading: string, body: string): string[] {
  const head = clean(cut(heading, HEADING_CHARS)).trim();
  const chunks = [...new Set(chunk(withoutEncodedBytes(clean(body)), PASSAGE_CHARS))];
  if (head === '') return chunks;
  return chunks.length === 0 ? [head] : chunks.map((text) => `${head}\n${text}`);
}

export const withoutEncodedBytes = (text: string): string =>
  text.replace(/(?<![\w+/-])[\w+/-]{500}[\w+/=-]*/g, '[bytes]');
