import { decodeJson } from '../json.ts';
import { Refusal } from '../refusals.ts';

/** Decodes JSON, or JSON Lines as a list. */
export function decodeJsonLines(text: string): unknown {
  try {
    return decodeJson(text);
  } catch (asWhole) {
    const values: unknown[] = [];
    for (const [index, line] of text.split('\n').entries()) {
      try {
        if (line.trim()) values.push(decodeJson(line));
      } catch (asLine) {
        const [what, cause] = values.length > 0 ? [`Line ${index + 1}`, asLine] : ['This', asWhole];
        throw new Refusal('invalid-request', `${what} is not valid JSON: ${(cause as Error).message}`);
      }
    }
    return values;
  }
}
