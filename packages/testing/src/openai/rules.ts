// What OpenAI's Chat Completions API refuses. It shares no code with Recado's requests, so that it can catch their faults.
import { hasLoneSurrogate } from '../loopback.ts';

interface ContentPart {
  type: string;
  text?: string;
  image_url?: { url: string };
  input_audio?: { data: string; format: string };
  file?: { filename?: string; file_data?: string };
}

interface OpenAiCall {
  id: string;
  function: { name: string; arguments: string };
  extra_content?: { google?: { thought_signature?: string } };
}

export interface OpenAiMessage {
  role: string;
  content?: string | ContentPart[] | null;
  tool_calls?: OpenAiCall[];
  tool_call_id?: string;
  reasoning_content?: string;
}

export interface Schema {
  type?: string;
  properties?: Record<string, Schema>;
  items?: Schema;
}

export interface OpenAiRequest {
  model: string;
  messages: OpenAiMessage[];
  tools?: { function: { name: string; parameters: Schema } }[];
  tool_choice?: string;
  temperature?: number;
  max_tokens?: number;
  reasoning_effort?: string;
  stream_options?: { include_usage?: boolean };
}

const TOOL_NAME = /^[a-zA-Z0-9_-]{1,64}$/;
const MAX_ID_CHARS = 40;
const MAX_TOOLS = 128;
const BASE64 = '[A-Za-z0-9+/]+={0,2}$';

/** Why OpenAI would refuse the request, if it would. `model` is what really stands behind the name that it asks for. */
export function refusalOf(request: OpenAiRequest, model: string = request.model): string | undefined {
  const { messages, tools, tool_choice } = request;
  if (hasLoneSurrogate(request)) return 'The body is not valid JSON';
  if (tools && (tools.length === 0 || tools.length > MAX_TOOLS))
    return `tools must hold 1 to ${MAX_TOOLS} items`;
  if (tool_choice && !tools) return 'tool_choice is only allowed when tools are specified';
  const ids = messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));
  if (new Set(ids).size < ids.length) return 'Duplicate tool call id';

  return [
    ...(tools ?? []).map(({ function: { name, parameters } }) => toolFault(name, parameters)),
    ...messages.map(contentFault),
    ...messages.flatMap(({ tool_calls = [] }) => tool_calls.map(callFault)),
    orderFault(messages),
    thinkingFault(messages, model),
    model.startsWith('gpt-4') &&
      'reasoning_effort' in request &&
      'Unrecognized request argument supplied: reasoning_effort',
    model.startsWith('gpt-5') && settingFault(request, model),
  ].find((fault) => typeof fault === 'string');
}

/** DeepSeek, Kimi and Gemini demand their thoughts back, in fields that a strict server does not know. */
function thinkingFault(messages: OpenAiMessage[], model: string): string | false {
  const steps = messages.filter(({ tool_calls }) => tool_calls);
  if (/deepseek|kimi/.test(model))
    return (
      steps.some((step) => !step.reasoning_content) &&
      'The reasoning_content in the thinking mode must be passed back'
    );
  if (messages.some((message) => 'reasoning_content' in message))
    return "property 'reasoning_content' is unsupported";

  const isSigned = ({ tool_calls }: OpenAiMessage): boolean =>
    Boolean(tool_calls?.[0]?.extra_content?.google?.thought_signature);
  if (!model.includes('gemini')) return steps.some(isSigned) && "property 'extra_content' is unsupported";
  const current = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
  return (
    current.some((step) => step.tool_calls && !isSigned(step)) &&
    'Function call is missing a thought_signature'
  );
}

function settingFault(
  { tools, temperature, max_tokens, reasoning_effort }: OpenAiRequest,
  model: string,
): string | false {
  if (max_tokens)
    return "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.";
  if (temperature !== undefined)
    return "Unsupported value: 'temperature' does not support this value with this model.";
  const effort = reasoning_effort ?? (model.startsWith('gpt-5.6') ? 'medium' : 'none');
  return (
    Boolean(tools) &&
    /^gpt-5\.[4-6]/.test(model) &&
    effort !== 'none' &&
    `Function tools with reasoning_effort are not supported for ${model}. Use /v1/responses or set reasoning_effort to 'none'.`
  );
}

export function toolFault(name: string, schema: Schema): string | false {
  if (!TOOL_NAME.test(name)) return `Invalid function name ${name}`;
  if (schema.type !== 'object' || !schema.properties) return `${name}: object schema missing properties`;
  if (['anyOf', 'oneOf', 'allOf', 'enum', 'not'].some((keyword) => keyword in schema))
    return `${name}: the top level must not have anyOf, oneOf, allOf, enum or not`;
  const lacksItems = ({ type, items, properties = {} }: Schema): boolean =>
    type === 'array' ? !items || lacksItems(items) : Object.values(properties).some(lacksItems);
  return lacksItems(schema) && `${name}: array schema missing items`;
}

function callFault({ id, function: call }: OpenAiCall): string | false {
  if (!id || id.length > MAX_ID_CHARS) return `A call id has 1 to ${MAX_ID_CHARS} characters`;
  if (!TOOL_NAME.test(call.name)) return `Invalid function name ${call.name} in the history`;
  return !/^\{.*\}$/s.test(call.arguments) && 'Arguments must be the JSON text of an object';
}

function contentFault({ role, content, tool_calls }: OpenAiMessage): string | false {
  if (tool_calls?.length === 0) return 'tool_calls must not be empty';
  if (!content?.length) return !tool_calls && `A ${role} message has no content`;
  if (typeof content === 'string') return false;
  return !(role === 'user' && content.every(isReadable)) && 'Invalid content part';
}

function isReadable({ text, image_url, input_audio, file }: ContentPart): boolean {
  if (image_url)
    return new RegExp(`^(https?://|data:image/(png|jpeg|webp|gif);base64,${BASE64})`).test(image_url.url);
  if (input_audio)
    return ['wav', 'mp3'].includes(input_audio.format) && new RegExp(`^${BASE64}`).test(input_audio.data);
  if (file)
    return (
      Boolean(file.filename) &&
      new RegExp(`^data:application/pdf;base64,${BASE64}`).test(file.file_data ?? '')
    );
  return Boolean(text);
}

function orderFault(messages: OpenAiMessage[]): string | false {
  const unanswered = 'An assistant message with tool_calls must be followed by a tool message for each';
  let open = new Set<string | undefined>();
  for (const { role, tool_calls = [], tool_call_id } of messages) {
    if (role === 'tool') {
      if (!open.delete(tool_call_id)) return 'A tool message must answer a call of the message before it';
    } else if (open.size > 0) return unanswered;
    else open = new Set(tool_calls.map(({ id }) => id));
  }
  return open.size > 0 && unanswered;
}
