// What a user may send, by any protocol.
import { Part, Refusal } from '@recado/contracts';
import { isBlank } from '@recado/text';
import { z } from 'zod';
import { Text } from './context.ts';

export const MAX_PARTS = 100;

const onlyFromModels = z.null('is written by the model or a tool, not sent by a user').optional();
const isBase64 = (data: string): boolean => !/[^\w+/=-]/.test(data);

const UserPart = Part.extend({
  text: Text.nullish(),
  inlineData: z
    .looseObject({ mimeType: z.string().min(1), data: z.string().min(1).refine(isBase64, 'must be base64') })
    .nullish(),
  fileData: z.looseObject({ mimeType: z.string().nullish(), fileUri: z.string().min(1) }).nullish(),
  functionCall: onlyFromModels,
  functionResponse: onlyFromModels,
  thought: z.literal(false, 'is written by the model, not sent by a user').nullish(),
});

export const UserParts = z.array(UserPart).max(MAX_PARTS);

/** A model provider would read an address such as `gs://` with the business's credentials, so users may not send one. */
export function requireOwnFiles(parts: Part[]): void {
  if (parts.some(({ fileData }) => fileData && !/^https:\/\//i.test(fileData.fileUri ?? '')))
    throw new Refusal('invalid-request', 'A user attaches a file as its bytes, or by an https:// address.');
}

export const saysSomething = (parts: Part[]): boolean =>
  parts.some((part) => !isBlank(part.text ?? '') || part.inlineData || part.fileData);
