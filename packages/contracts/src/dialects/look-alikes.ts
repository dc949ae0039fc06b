// Recognises files that are mistaken for a session, so that the error can say what the file is.
import { isJsonObject } from '../json.ts';
import { Refusal } from '../refusals.ts';

const BY_KEYS: [keys: string[], kind: string][] = [
  [['eval_cases', 'evalCases', 'eval_set_id', 'expected_tool_use'], 'an ADK evalset'],
  [['openapi', 'swagger'], 'an OpenAPI document'],
  [['$schema', '$defs'], 'a JSON Schema'],
  [['choices', 'tool_calls', 'traj'], 'an OpenAI-style chat transcript'],
  [['mapping'], 'a ChatGPT export'],
  [['contents', 'candidates'], 'a Gemini request or reply'],
  [['dependencies', 'devDependencies'], 'a package.json'],
  [['question', 'pergunta', 'pregunta'], 'a list of questions, which "recado knowledge add" takes'],
];

const BY_OPENING: [RegExp, string][] = [
  [/^\s*$/, 'empty'],
  [/^%PDF/, 'a PDF'],
  [/^PK\p{Cc}/u, 'a zip archive or an Office file'],
  [/^SQLite format/, 'an SQLite database'],
  [/\0/, 'a binary file'],
  [/^\s*</, 'HTML or XML'],
  [/^\s*```/, 'a Markdown code block. Take out the lines with ```'],
  [/^\s*\/[/*]/, 'JSON with comments. Take them out'],
  [/^#+ /, 'Markdown, which "recado knowledge add" takes'],
  [/^[^\n]*([,;\t])[^\n]*\n[^\n]*\1/, 'CSV, which "recado knowledge add" takes'],
  [/^(---|[\w-]+:)\s/, 'YAML'],
];

export const notASession = (kind: string): Refusal =>
  new Refusal('invalid-request', `This is not an ADK session. It seems to be ${kind}.`);

export function kindOfValue(value: unknown): string {
  if (Array.isArray(value)) return value.length === 0 ? 'an empty list' : 'a list of lists';
  if (!isJsonObject(value)) return value === null ? 'null' : `a bare ${typeof value}`;
  const keys = Object.keys(value);
  const known = BY_KEYS.find(([signs]) => signs.some((sign) => keys.includes(sign)));
  if (known) return known[1];
  if ('role' in value && 'content' in value) return 'an OpenAI-style chat transcript';
  if (keys.length === 0) return 'an empty object';
  const shown = keys.slice(0, 5).map((key) => JSON.stringify(key.slice(0, 40)));
  return `an object with ${shown.join(', ')}, and no list of "events"`;
}

/** Returns undefined for text that starts like JSON. */
export function kindOfText(text: string): string | undefined {
  const opening = text.slice(0, 1_000);
  if (/^\s*[[{]/.test(opening)) return undefined;
  return BY_OPENING.find(([sign]) => sign.test(opening))?.[1] ?? 'plain text';
}
