// What Gemini refuses. It shares no code with Recado's prompt builder, so that it can catch that builder's faults.
import { hasLoneSurrogate } from '../loopback.ts';

export interface GeminiPart {
  text?: string;
  thought?: boolean;
  thoughtSignature?: string;
  functionCall?: { id?: string; name: string; args?: unknown };
  functionResponse?: { id?: string; name: string; response?: unknown; parts?: GeminiPart[] };
  inlineData?: { mimeType?: string; data?: string };
  fileData?: { fileUri?: string };
}

interface GeminiContent {
  role: string;
  parts: GeminiPart[];
}

interface Declaration {
  name: string;
  parameters?: { properties?: object };
  parametersJsonSchema?: { type?: string; properties?: object };
}

export interface GeminiRequest {
  contents: GeminiContent[];
  systemInstruction?: { parts: GeminiPart[] };
  tools?: { functionDeclarations?: Declaration[] }[];
  toolConfig?: { functionCallingConfig?: { mode?: string } };
  generationConfig?: { thinkingConfig?: { thinkingLevel?: string; thinkingBudget?: number } };
}

const TOOL_NAME = /^[A-Za-z_][A-Za-z0-9_.:-]{0,127}$/;
const PARAMETER_NAME = /^[A-Za-z_][A-Za-z0-9_]{0,63}$/;
const READABLE = /^(image\/(png|jpeg|webp|heic|heif)|audio\/|video\/|text\/|application\/pdf)/;
const SKIP_SIGNATURES = ['skip_thought_signature_validator', 'context_engineering_is_the_way_to_go'];

const isObject = (value: unknown): boolean =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const callsIn = (content?: GeminiContent): GeminiPart[] =>
  content?.parts.filter((part) => part.functionCall) ?? [];
const responsesIn = (content?: GeminiContent): GeminiPart[] =>
  content?.parts.filter((part) => part.functionResponse) ?? [];

/** Why Gemini would refuse the request, if it would. `issued` says whether a signature is this model's own. */
export function refusalOf(
  request: GeminiRequest,
  issued: (signature: string) => boolean = () => true,
): string | undefined {
  const { contents = [] } = request;
  if (hasLoneSurrogate(request)) return 'The request holds a lone surrogate';
  if (contents[0]?.role !== 'user') return 'The history must open with a user turn';
  if (contents.at(-1)?.role !== 'user') return 'The request must not end with a model turn';

  const current = contents.findLastIndex(
    (content) => content.role === 'user' && responsesIn(content).length === 0,
  );
  const declarations = (request.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? []);
  return [
    ...declarations.map((declaration) => declarationFault(declaration, declarations)),
    ...contents.map((content, index) => orderFault(content, contents[index - 1], contents[index + 1])),
    ...contents.flatMap(({ parts = [], role }) => parts.map((part) => partFault(part, role))),
    ...contents.slice(current).map((content) => signatureFault(content, issued)),
  ].find((fault) => typeof fault === 'string');
}

/** What one model refuses and another takes. */
export function modelFault({ contents, generationConfig }: GeminiRequest, model: string): string | undefined {
  const { thinkingLevel, thinkingBudget } = generationConfig?.thinkingConfig ?? {};
  const isOld = model.startsWith('gemini-2');
  if (isOld && contents.flatMap(responsesIn).some((part) => part.functionResponse?.parts))
    return 'Multimodal function responses are not supported for this model';
  if (isOld && thinkingLevel) return 'Thinking level is not supported for this model';
  if (thinkingLevel === 'MINIMAL' && /-pro|3\.[78]-flash$/.test(model))
    return 'THINKING_LEVEL_MINIMAL is unsupported';
  return thinkingBudget === 0 && model.includes('-pro')
    ? 'This model only works in thinking mode'
    : undefined;
}

function declarationFault(
  { name, parameters, parametersJsonSchema }: Declaration,
  all: Declaration[],
): string | false {
  if (!TOOL_NAME.test(name)) return `Invalid function name ${name}`;
  if (all.filter((other) => other.name === name).length > 1) return `Duplicate function declaration ${name}`;
  if (parameters && parametersJsonSchema) return `${name} has both parameters and parametersJsonSchema`;
  if (parametersJsonSchema && parametersJsonSchema.type !== 'object')
    return `The parameters of ${name} are no object`;
  const names = Object.keys((parameters ?? parametersJsonSchema)?.properties ?? {});
  return (
    !names.every((parameter) => PARAMETER_NAME.test(parameter)) && `${name} has an invalid parameter name`
  );
}

function orderFault(content: GeminiContent, before?: GeminiContent, after?: GeminiContent): string | false {
  if (!['user', 'model'].includes(content.role)) return 'The role must be user or model';
  if (!content.parts?.length) return 'A turn has no parts';
  if (content.role === 'model' && before?.role !== 'user') return 'A model turn must follow a user turn';

  const responses = responsesIn(content);
  if (responses.length > 0 && callsIn(before).length === 0)
    return 'A function response must directly follow its call';
  if (responses.length > 0 && responses.length < content.parts.length)
    return 'Responses are mixed with other parts';

  const asked = callsIn(content).map(({ functionCall: call }) => `${call?.name} ${call?.id}`);
  const answered = responsesIn(after).map(
    ({ functionResponse: response }) => `${response?.name} ${response?.id}`,
  );
  return (
    asked.length > 0 &&
    asked.join() !== answered.join() &&
    'Each call needs one response with its id and name, in the next turn'
  );
}

function partFault(part: GeminiPart, role: string): string | false {
  const { text, functionCall, functionResponse, inlineData, fileData } = part;
  if (functionCall) {
    if (role !== 'model' || !TOOL_NAME.test(functionCall.name))
      return 'A call must be a named call of the model';
    return (
      functionCall.args !== undefined && !isObject(functionCall.args) && 'functionCall.args must be an object'
    );
  }
  if (functionResponse) {
    if (/(?<!\\)"\$ref":/.test(JSON.stringify(functionResponse.response ?? {})))
      return 'The referenced name in function_response.response does not match to a display_name in its parts';
    if (
      functionResponse.parts?.some(
        (inner) => !/^(image|text)\/|\/pdf$/.test(inner.inlineData?.mimeType ?? ''),
      )
    )
      return 'Unsupported part in a function response';
    return (
      (role !== 'user' || !isObject(functionResponse.response)) &&
      'functionResponse.response must be an object of the user'
    );
  }
  if (inlineData?.mimeType?.includes(';')) return `Unsupported MIME type: ${inlineData.mimeType}`;
  if (inlineData)
    return !(inlineData.data && READABLE.test(inlineData.mimeType ?? '')) && 'Unsupported inline data';
  return !text && !fileData?.fileUri && 'A part is empty';
}

function signatureFault(content: GeminiContent, issued: (signature: string) => boolean): string | false {
  const [first] = callsIn(content);
  if (!first) return false;
  if (!first.thoughtSignature) return 'The first call of a step in the current turn has no thoughtSignature';
  return (
    !SKIP_SIGNATURES.includes(first.thoughtSignature) &&
    !issued(first.thoughtSignature) &&
    'Corrupted thought signature'
  );
}
