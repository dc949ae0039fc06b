// Turns any log into a conversation that a model accepts, however the log was cut, imported or interrupted.
import { type Event, type Exchange, exchangesOf, marksOf, type Part, partsOf } from '@recado/contracts';
import { FOREIGN_SIGNATURE, type Prompt } from '@recado/models';
import { OUTCOME_UNKNOWN } from '../tools/results.ts';
import { withAttachmentsThatFit } from './attachments.ts';
import { callPart, plainParts, type Reader, responsePart, textOnly } from './parts.ts';
import { estimateTokens } from './tokens.ts';
import { briefed, isToldToModel, windowOf } from './window.ts';

type Contents = Prompt['contents'];

export function contentsOf(events: Event[], budget: number, model: Reader): Contents {
  const turns = windowOf(events, budget);
  const refusesAttachments = (event: Event): boolean =>
    marksOf(event).refused === 'attachments' && marksOf(event).model === model.name;
  const lastRefusal = turns.findLastIndex((turn) => turn.some(refusesAttachments));
  const shown = turns.map((turn, index) =>
    turnContents(briefed(turn), index <= lastRefusal ? textOnly(model) : model, index === turns.length - 1),
  );
  const room = turns.flat().reduce((left, event) => left - estimateTokens(event), budget);
  const contents = withAttachmentsThatFit(shown, room);
  if (contents.at(-1)?.role !== 'user') contents.push({ role: 'user', parts: [{ text: '[Continue]' }] });
  return merged(contents);
}

function turnContents(turn: Event[], model: Reader, isCurrent: boolean): Contents {
  const exchanges = exchangesOf(turn.filter((event) => !isToldToModel(event)));
  return turn.flatMap((event): Contents => {
    if (isToldToModel(event)) {
      const said = partsOf(event).flatMap((part) => (part.thought ? [] : plainParts(part, model)));
      return [{ role: 'user', parts: said.length > 0 ? said : [{ text: '[An empty message]' }] }];
    }
    const asked = exchanges.filter(({ callEvent }) => callEvent === event);
    return stepContents(event, asked, model, isCurrent);
  });
}

/** What the model said in one event, then one response to each of its calls. */
function stepContents(event: Event, exchanges: Exchange[], model: Reader, isCurrent: boolean): Contents {
  const writer = marksOf(event).model;
  const signaturesHold = (writer ?? model.name) === model.name;
  const ids = distinctIds(exchanges);
  const said: Part[] = [];
  const responses: Part[] = [];

  for (const part of partsOf(event)) {
    const signature = (signaturesHold && part.thoughtSignature) || undefined;
    const id = ids[responses.length];
    if (part.functionCall && id) {
      const mustBeSigned = isCurrent && responses.length === 0;
      const { response } = exchanges[responses.length] ?? {};
      said.push(
        signed(callPart(part.functionCall, id), signature ?? (mustBeSigned ? FOREIGN_SIGNATURE : undefined)),
      );
      responses.push(
        responsePart(part.functionCall, id, response ? response.response : OUTCOME_UNKNOWN, model),
      );
    } else if (part.thought && writer === model.name) {
      // Unchanged, since the signature may be over the text. It may also stand for a thought that has none.
      if (part.text || signature)
        said.push(signed({ text: (part.text ?? '').toWellFormed(), thought: true }, signature));
    } else if (part.text && (signature || !part.thought)) {
      const [text] = plainParts(part, model);
      if (text) said.push(signed(part.thought ? { ...text, thought: true } : text, signature));
    }
  }

  if (said.every((part) => part.thought)) return [];
  return [
    { role: 'model', parts: said },
    ...(responses.length > 0 ? [{ role: 'user' as const, parts: responses }] : []),
  ];
}

const signed = (part: Part, thoughtSignature: string | undefined): Part =>
  thoughtSignature ? { ...part, thoughtSignature } : part;

function distinctIds(exchanges: Exchange[]): string[] {
  const ids = exchanges.map(({ call }) => call.id?.toWellFormed());
  return ids.map((id, index) => (id && ids.indexOf(id) === index ? id : `adk-step-${index}`));
}

/** Joins neighbours of one role, except that responses keep their content to themselves. */
function merged(contents: Contents): Contents {
  const result: Contents = [];
  for (const content of contents) {
    const previous = result.at(-1);
    if (previous?.role === content.role && !previous.parts[0]?.functionResponse)
      previous.parts.push(...content.parts);
    else result.push(content);
  }
  return result;
}
