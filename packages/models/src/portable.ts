// Rewrites a prompt so that the strictest provider accepts it. The log and the tools keep their own names and ids.
import { isJsonObject, type JsonObject, keyOf, type Part } from '@recado/contracts';
import type { Prompt } from './chat.ts';
import { portableName } from './names.ts';

type Contents = Prompt['contents'];

const CALL_ID = /^[\w-]{1,40}$/;
/** Mistral's models take call ids of this length only. */
const NEW_ID_CHARS = 9;

export function portablePrompt(prompt: Prompt): Prompt {
  const tools = prompt.tools.map(({ name, description, parameters }) => ({
    name: portableName(name),
    description,
    parameters: portableSchema(parameters),
  }));
  return { ...prompt, tools, contents: withPortableCalls(prompt.contents) };
}

/** No id is used twice in a prompt, and each stays the same as the conversation grows. */
function withPortableCalls(contents: Contents): Contents {
  const taken = new Set<string>();
  const unanswered: string[] = [];

  function portable(part: Part): Part {
    const { functionCall: call, functionResponse: response } = part;
    if (response)
      return { functionResponse: { ...response, id: unanswered.shift(), name: portableName(response.name) } };
    if (!call) return part;
    let id = call.id ?? '';
    while (!CALL_ID.test(id) || taken.has(id)) id = keyOf(id).slice(0, NEW_ID_CHARS);
    taken.add(id);
    unanswered.push(id);
    return { ...part, functionCall: { ...call, id, name: portableName(call.name) } };
  }

  return contents.map(({ role, parts }) => ({ role, parts: parts.map(portable) }));
}

/** OpenAI and Anthropic fail the whole request over one schema. What is left out is still checked before the tool runs. */
function portableSchema({ anyOf, oneOf, allOf, not, enum: _enum, ...schema }: JsonObject): JsonObject {
  return withItems({ properties: {}, ...schema }) as JsonObject;
}

function withItems(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(withItems);
  if (!isJsonObject(schema)) return schema;
  const fields = Object.fromEntries(Object.entries(schema).map(([key, field]) => [key, withItems(field)]));
  return [schema.type].flat().includes('array') ? { items: {}, ...fields } : fields;
}
