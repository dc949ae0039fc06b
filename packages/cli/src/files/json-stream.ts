// Streams the events and sessions out of JSON or JSON Lines of any size, without keeping them in memory.
import {
  decodeJson,
  EVENT_LISTS,
  isJsonObject,
  type JsonObject,
  kindOfText,
  kindOfValue,
  looksLikeSession,
  notASession,
  Refusal,
} from '@recado/contracts';
import { messageOf } from '@recado/text';
import { type ParsedElementInfo, Tokenizer, TokenParser } from '@streamparser/json';

/** `end` follows a session's events, with its other fields (none for a bare list). `besideSessions` has an export's other fields. */
type Found = { event: unknown } | { end: JsonObject | undefined } | { besideSessions: JsonObject };

const SESSIONS = ['$', '$.*', '$.sessions.*'];
const PATHS = [
  ...SESSIONS,
  ...SESSIONS.flatMap((session) => EVENT_LISTS.map((list) => `${session}.${list}.*`)),
];

class ExactTokenizer extends Tokenizer {
  constructor() {
    super({ separator: '' });
    // The tokenizer's own decoder drops U+FEFF from inside strings, and no option changes that.
    Reflect.get(this, 'bufferedString').decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  }

  protected override parseNumber(digits: string): number {
    return decodeJson(digits) as number;
  }
}

export async function* findSessions(texts: AsyncIterable<string>): AsyncGenerator<Found> {
  const finder = new Finder();
  const parser = new TokenParser({ paths: PATHS, separator: '' });
  const tokenizer = new ExactTokenizer();
  parser.onValue = (element) => finder.take(element);
  tokenizer.onToken = (token) => parser.write(token);
  tokenizer.onEnd = () => parser.isEnded || parser.end();

  let lines = 1;
  let isOpening = true;
  for await (const text of texts) {
    const kind = isOpening && kindOfText(text);
    if (kind) throw notASession(kind);
    isOpening = false;
    for (const line of text.split(/(?<=\n)/)) {
      explained(`Line ${lines} is not valid JSON`, () => tokenizer.write(line));
      if (line.endsWith('\n')) lines++;
      yield* finder.found.splice(0);
    }
  }
  explained('The file ends in the middle of its JSON', () => tokenizer.end());
  finder.endLooseEvents();
  yield* finder.found;
}

function explained(fault: string, parse: () => void): void {
  try {
    parse();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Error(
      `${fault}: ${messageOf(error).replace(/ (at position|at chunk|in state|\(state).*/s, '')}.`,
    );
  }
}

class Finder {
  readonly found: Found[] = [];
  /** Whether events have come that no session object holds. */
  #isLoose = false;
  #isEmpty = true;

  take({ value, key, parent, stack }: ParsedElementInfo): void {
    const path = stack.length === 0 ? [] : [...stack.slice(1).map((level) => level.key), key];
    const place = path.map((level) => (typeof level === 'number' ? '#' : level)).join('.');
    if (place === '') this.#takeWhole(value);
    else if (!Array.isArray(parent)) return;
    else if (place === '#') this.#takeItem(value);
    else if (place === 'sessions.#') this.#endSession(value);
    else if (/^(#\.|sessions\.#\.)?\w+\.#$/.test(place)) this.#takeHeldEvent(value);
    else return;
    this.#isEmpty = place === '';
    if (Array.isArray(parent)) parent.pop();
  }

  endLooseEvents(): void {
    if (this.#isLoose) this.found.push({ end: undefined });
    this.#isLoose = false;
  }

  /** Handles a top-level value, after the items of its lists have been taken out. */
  #takeWhole(value: unknown): void {
    if (Array.isArray(value) && !this.#isEmpty) this.endLooseEvents();
    else if (isJsonObject(value) && Array.isArray(value.sessions)) this.found.push({ besideSessions: value });
    else this.#takeItem(value);
  }

  #takeItem(value: unknown): void {
    if (looksLikeSession(value)) this.#endSession(value);
    else {
      this.#isLoose = true;
      this.found.push({ event: value });
    }
  }

  #takeHeldEvent(event: unknown): void {
    this.endLooseEvents();
    this.found.push({ event });
  }

  #endSession(value: unknown): void {
    if (!looksLikeSession(value)) throw notASession(kindOfValue(value));
    this.endLooseEvents();
    this.found.push({ end: value });
  }
}
