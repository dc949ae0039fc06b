// What a model is told about a call. It is always an object, with `error` where the call did not succeed.
import { decodeJson, encodeJson, isJsonObject, type JsonObject, type Part } from '@recado/contracts';
import { messageOf } from '@recado/text';
import { z } from 'zod';
import { errorFields, plainValue } from './plain-value.ts';

const MAX_RESULT_MIB = 16;

export const OUTCOME_UNKNOWN = {
  error:
    'This call was interrupted, and its outcome is unknown: it may or may not have taken effect.' +
    ' Check before you repeat it, or tell the user.',
};

export const NOT_STARTED = {
  error: 'Not run: the turn was cancelled or ended before this call had started.',
};

export const LOOPED = {
  error: 'Not run: this call keeps giving the same result. Answer with what you have.',
};

export const NOT_CHECKED = { error: 'Not run: the check that must come before this call has failed.' };

export const AWAITS_APPROVAL = {
  error: 'Not run yet: this call needs an approval, which has been asked for.',
};

/** In older logs the error goes on after these words. */
export const awaitsApproval = (result: unknown): boolean => hasError(result, AWAITS_APPROVAL.error);

/** Stands for the tool names that a model has invented, in metrics and reports. Such a name may hold any text. */
export const UNKNOWN_TOOL = '(unknown)';
const NO_SUCH_TOOL = 'There is no tool named';

export const noSuchTool = (name: string | undefined, tools: { name: string }[]): JsonObject => ({
  error: `${NO_SUCH_TOOL} "${name}". The tools are: ${tools.map((tool) => tool.name).join(', ')}.`,
});

export const namedNoTool = (result: unknown): boolean => hasError(result, NO_SUCH_TOOL);

export const wasInterrupted = (result: unknown): boolean => hasError(result, OUTCOME_UNKNOWN.error);

const hasError = (result: unknown, start: string): boolean =>
  isJsonObject(result) && typeof result.error === 'string' && result.error.startsWith(start);

export const NOT_APPROVED = {
  refused: { error: 'Not run: the approval was refused.' },
  expired: { error: 'Not run: the approval expired before anyone decided.' },
};

/** For a call that was approved, by the error code of its turn. */
export const APPROVED_BUT_NOT_RUN = {
  tool_missing: { error: 'Not run: the call was approved, but its tool is no longer there.' },
  tool_changed: { error: 'Not run: the tool has changed since these arguments were approved.' },
};

export const NOT_CALLED_BACK = {
  error: 'The wait for this result has expired. Its outcome is unknown: it may or may not have taken effect.',
};

/** Throws if the value cannot be stored. */
export function toResult(returned: unknown): JsonObject {
  const json = encodeJson(plainValue(returned));
  if (Buffer.byteLength(json) > MAX_RESULT_MIB * 2 ** 20) {
    throw new Error(`The tool ran, but its result is over the limit of ${MAX_RESULT_MIB} MiB.`);
  }
  const value = decodeJson(json);
  return isJsonObject(value) ? value : { output: value };
}

/** The messages of what was thrown and of its causes, and beside them any other fields that they have. */
export function toErrorResult(thrown: unknown): JsonObject {
  const error = messageOf(thrown);
  if (typeof thrown !== 'object' || thrown === null) return { error };
  try {
    const details = toResult(errorFields(thrown));
    if (Object.keys(details).length === 0) return { error };
    return 'message' in thrown && typeof thrown.message === 'string'
      ? { error, details }
      : { error: messageOf(encodeJson(details)) };
  } catch {
    return { error };
  }
}

const Bytes = z.union([
  z.object({ type: z.enum(['image', 'audio']), mimeType: z.string(), data: z.string() }),
  z
    .object({
      type: z.literal('resource'),
      resource: z.object({ uri: z.string(), mimeType: z.string().default('unknown'), blob: z.string() }),
    })
    .transform(({ type, resource: { blob, ...resource } }) => ({ type, ...resource, data: blob })),
]);

/** Takes the bytes out of a result that has MCP's `content`, and leaves each item's type in its place. */
export function splitResult(result: unknown): { json: unknown; attachments: Part[] } {
  const attachments: Part[] = [];
  if (!isJsonObject(result) || !Array.isArray(result.content)) return { json: result, attachments };
  const content = result.content.map((item) => {
    const bytes = Bytes.safeParse(item).data;
    if (!bytes) return item;
    const { data, ...mention } = bytes;
    attachments.push({ inlineData: { mimeType: mention.mimeType, data } });
    return mention;
  });
  return { json: { ...result, content }, attachments };
}
