// What OpenAI's Responses API refuses. It shares no code with Recado's requests, so that it can catch their faults.
import { type Schema, toolFault } from '../openai/rules.ts';

interface ContentPart {
  type: string;
  text?: string;
  image_url?: string;
}

export interface Item {
  type?: string;
  role?: string;
  id?: string;
  phase?: string;
  content?: string | ContentPart[];
  encrypted_content?: string;
  call_id?: string;
  name?: string;
  output?: string | ContentPart[];
}

export interface ResponsesRequest {
  model: string;
  input: Item[];
  tools?: { name: string; parameters: Schema }[];
  temperature?: number;
  reasoning?: { effort?: string };
  store?: boolean;
  include?: string[];
}

/** What the server has given out, by item id. */
export interface Issued {
  model: string;
  encrypted_content?: string;
  /** For a message: the reasoning that led to it. */
  after?: string;
}

const IMAGE_URL = /^(https?:\/\/|data:image\/(png|jpeg|webp|gif);base64,[A-Za-z0-9+/]+={0,2}$)/;

/** As for an organisation that keeps no data at OpenAI, no item can be found by its id alone. */
export function refusalOf(
  request: ResponsesRequest,
  issued: ReadonlyMap<string, Issued>,
): string | undefined {
  const { model, input, tools = [], temperature, reasoning } = request;
  if (temperature !== undefined && reasoning?.effort !== 'none')
    return "Unsupported parameter: 'temperature'";
  if (reasoning?.effort === 'none' && /^(o\d|gpt-5(?!\.))/.test(model)) return "Unsupported value: 'none'";
  const idsOf = (kind: string): unknown[] =>
    input.filter(({ type }) => type === kind).map(({ call_id }) => call_id);
  const calls = idsOf('function_call');
  if (new Set(calls).size < calls.length) return 'Duplicate call_id';
  if (calls.toSorted().join() !== idsOf('function_call_output').toSorted().join())
    return 'Each function call needs one output with its call_id';

  function itemFault(item: Item, index: number): string | false {
    const { type, id = '', call_id = '', name = '', content, output } = item;
    const given = issued.get(id);
    if (type === 'item_reference' || (type === 'reasoning' && !item.encrypted_content))
      return `Item with id '${id}' not found`;
    if (type === 'reasoning') {
      if (given?.model !== model || given.encrypted_content !== item.encrypted_content)
        return `The encrypted content for item ${id} could not be verified`;
      return (
        input[index + 1]?.role === 'user' && `Item '${id}' was provided without its required following item`
      );
    }
    if (given?.after && !input.some((other) => other.id === given.after))
      return `Item '${id}' was provided without its required 'reasoning' item: '${given.after}'`;
    if (type === 'function_call')
      return !(/^[\w-]{1,64}$/.test(name) && /^.{1,64}$/.test(call_id)) && 'Invalid function call';
    const parts = [content, output].flatMap((field) => (Array.isArray(field) ? field : []));
    return (
      parts.some((part) => part.type === 'input_image' && !IMAGE_URL.test(part.image_url ?? '')) &&
      'Invalid image'
    );
  }

  return [...tools.map(({ name, parameters }) => toolFault(name, parameters)), ...input.map(itemFault)].find(
    (fault) => typeof fault === 'string',
  );
}
