// Reads tool calls that are written as JSON, in the shapes that chat templates teach.
import { decodeJson, encodeJson, type FunctionCall, isJsonObject, isTooDeep } from '@recado/contracts';
import type { ToolDeclaration } from '../chat.ts';
import { parseCall } from '../reply.ts';

export const NAME_KEYS = ['name', 'tool', 'tool_name', 'function'];
export const ARGUMENT_KEYS = ['arguments', 'parameters', 'args', 'input'];
/** Keys whose value is a call, or a list of calls. */
export const WRAPPER_KEYS = ['tool_calls', 'tool_call', 'function_call', 'function'];
export const IGNORED_KEYS = ['id', 'call_id', 'index', 'type', 'thought', 'reasoning'];

/** Where the object or list that starts here ends, or undefined if it is never closed. It need not be valid JSON. */
export function jsonEnd(text: string, start: number): number | undefined {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (char === '\\') at++;
    else if (char === '"') inString = !inString;
    else if (inString) continue;
    else if (char === '{' || char === '[') depth++;
    else if ((char === '}' || char === ']') && --depth === 0) return at + 1;
  }
  return undefined;
}

/** Undefined unless the JSON is valid and holds nothing but calls. */
export function callsInJson(json: string, tools: ToolDeclaration[]): FunctionCall[] | undefined {
  try {
    const value = decodeJson(json);
    return isTooDeep(value) ? undefined : callsIn(value, tools);
  } catch {
    return undefined;
  }
}

function callsIn(value: unknown, tools: ToolDeclaration[]): FunctionCall[] | undefined {
  if (Array.isArray(value)) return allCalls(value.map((item) => callsIn(item, tools)));
  if (!isJsonObject(value)) return undefined;
  const keys = Object.keys(value).filter((key) => !IGNORED_KEYS.includes(key));
  const [first = ''] = keys;
  if (keys.length === 1 && WRAPPER_KEYS.includes(first) && typeof value[first] === 'object')
    return callsIn(value[first], tools);

  const name = value[keys.find((key) => NAME_KEYS.includes(key)) ?? 'name'];
  const argumentKey = keys.find((key) => ARGUMENT_KEYS.includes(key));
  if (typeof name !== 'string' || keys.length > (argumentKey ? 2 : 1)) return undefined;
  const args = (argumentKey && value[argumentKey]) ?? {};
  return [parseCall({ name, json: typeof args === 'string' ? args : encodeJson(args) }, tools)];
}

/** Joins lists of calls. It is undefined if there are none, or if one list could not be read. */
export const allCalls = (lists: (FunctionCall[] | undefined)[]): FunctionCall[] | undefined =>
  lists.length > 0 && lists.every((list) => list !== undefined) ? lists.flat() : undefined;
