// An input that comes again under its id is a repeat if it says the same, and a conflict if it does not.

import type { Unnumbered } from '@recado/contracts';
import { canonicalJson, keyOf, Refusal } from '@recado/contracts';

export const bodyHashOf = (input: Unnumbered): string => keyOf(canonicalJson(comparedContent(input)));

/** What two inputs of one id must share to be the same. */
function comparedContent(input: Unnumbered): unknown {
  if (input.kind === 'message') return input.parts;
  if (input.kind === 'retry') return input.failedId;
  if (input.kind === 'followUp') return input.kind;
  if (input.kind === 'reply' && input.attachments) return [input.kind, input.text, input.attachments];
  return [input.kind, 'text' in input ? input.text : input.call.id];
}

export const conflict = (): Refusal =>
  new Refusal('message-conflict', 'This session already has a message with this id and another body.');
