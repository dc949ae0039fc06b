// The prompt of a past model call, made again from the log by the code that made it.
import { type Answer, type Ask, marksOf, type Part, sessionKey } from '@recado/contracts';
import { attachedTo } from '@recado/models';
import type { Sql } from '@recado/platform';
import { briefingEvent } from '../prompt/briefing.ts';
import { contentsOf } from '../prompt/contents.ts';
import { shown } from '../prompt/model-view.ts';
import { type Reader, textOnly } from '../prompt/parts.ts';
import { withRetriesJoined } from '../prompt/retries.ts';
import { opensTurn, windowFor } from '../prompt/window.ts';
import type { Agent } from '../tools/types.ts';
import { findEvent, readWindowBefore } from './log.ts';
import { readPreamble } from './preambles.ts';

export async function promptBehind(
  db: Sql,
  app: Agent | undefined,
  { eventId, ...ids }: Ask<'prompt.shown'>,
): Promise<Answer<'prompt.shown'>> {
  const key = sessionKey(ids);
  const found = await findEvent(db, key, eventId);
  if (!found) return null;
  const { event, seq } = found;
  const { preamble: names, refused } = marksOf(event);
  const preamble = names && (await readPreamble(db, key, names));
  if (!preamble) return null;

  const { historyTokens, ...given } = preamble;
  const logged = await readWindowBefore(db, key, historyTokens, seq, event.invocationId ?? '');
  const log = withRetriesJoined(logged.flatMap(shown));
  const turn = log.slice(
    log.findLastIndex((told) => told.invocationId === event.invocationId && opensTurn(told)),
  );
  const reader = readerOf(app, names.model);
  const contents = contentsOf(
    [
      ...windowFor(event.branch, refused === 'history' ? turn : log, turn),
      briefingEvent(marksOf(event).briefing),
    ],
    historyTokens,
    refused === 'attachments' ? textOnly(reader) : reader,
  );
  return {
    ...given,
    model: reader.name,
    toolsOff: names.toolsOff ?? false,
    contents: contents.map(({ role, parts }) => ({ role, parts: parts.map(withoutBytes) })),
  };
}

/** A model that has left the config is taken to have read every attachment. */
function readerOf(app: Agent | undefined, name: string): Reader {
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
