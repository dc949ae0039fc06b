// Rebuilds the prompt of a past model call from the log, with the code that built it then.
import { type Answer, type Ask, marksOf, type Part, sessionKey } from '@recado/contracts';
import { attachedTo } from '@recado/models';
import type { Sql } from '@recado/platform';
import { briefingEvent } from '../prompt/briefing.ts';
import { buildContents } from '../prompt/contents.ts';
import { forModel } from '../prompt/model-view.ts';
import { type TargetModel, textOnly } from '../prompt/parts.ts';
import { withRetriesJoined } from '../prompt/retries.ts';
import { opensTurn, windowFor } from '../prompt/window.ts';
import type { Agent } from '../tools/types.ts';
import { findEvent, readWindowBefore } from './log.ts';
import { readPreamble } from './preambles.ts';

export async function rebuildPrompt(
  db: Sql,
  app: Agent | undefined,
  { eventId, ...ids }: Ask<'prompt.shown'>,
): Promise<Answer<'prompt.shown'>> {
  const key = sessionKey(ids);
  const found = await findEvent(db, key, eventId);
  if (!found) return null;
  const { event, seq } = found;
  const { preamble: keys, refused } = marksOf(event);
  const preamble = keys && (await readPreamble(db, key, keys));
  if (!preamble) return null;

  const { historyTokens, ...given } = preamble;
  const logged = await readWindowBefore(db, key, historyTokens, seq, event.invocationId ?? '');
  const log = withRetriesJoined(logged.flatMap(forModel));
  const turn = log.slice(
    log.findLastIndex((other) => other.invocationId === event.invocationId && opensTurn(other)),
  );
  const target = findModel(app, keys.model);
  const contents = buildContents(
    [
      ...windowFor(event.branch, refused === 'history' ? turn : log, turn),
      briefingEvent(marksOf(event).briefing),
    ],
    historyTokens,
    refused === 'attachments' ? textOnly(target) : target,
  );
  return {
    ...given,
    model: target.name,
    toolsOff: keys.toolsOff ?? false,
    contents: contents.map(({ role, parts }) => ({ role, parts: parts.map(withoutBytes) })),
  };
}

/** A model that is no longer in the config is assumed to accept every attachment. */
function findModel(app: Agent | undefined, name: string): TargetModel {
  const agents = app ? [app, ...app.tools.flatMap(({ subAgent }) => subAgent ?? [])] : [];
  const models = agents.flatMap(({ model, fallbackModel }) => [model, fallbackModel]);
  return models.find((model) => model?.name === name) ?? { name, accepts: () => true };
}

function withoutBytes(part: Part): Part {
  const { inlineData, functionResponse } = part;
  if (inlineData) return { inlineData: { mimeType: inlineData.mimeType } };
  if (!functionResponse?.parts) return part;
  return { functionResponse: { ...functionResponse, parts: attachedTo(part).map(withoutBytes) } };
}
