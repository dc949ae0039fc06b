// A run is an ordinary message, so it is answered whether or not its caller stays to listen.
import { randomUUID } from 'node:crypto';
import { type Event, Refusal, type SessionIds, sessionKey } from '@recado/contracts';
import { releaseBody } from '@recado/platform/http/bodies';
import { reserverFor } from '@recado/platform/http/responses';
import type { FastifyReply } from 'fastify';
import { acceptInput } from '../../inputs/accept.ts';
import { requireWait } from '../../waits/calls.ts';
import { answerWait } from '../../waits/end.ts';
import { type ApiContext, type Router, requireApp } from '../context.ts';
import { HEARTBEAT, sendFrames, toFrame } from '../event-stream.ts';
import { countEvents } from '../follow/log.ts';
import { followRun, type StartedRun } from '../follow/run.ts';
import { withoutCredentials } from './credentials.ts';
import { type Confirmation, Run } from './requests.ts';

export function runRoutes(router: Router, api: ApiContext): void {
  const options = { schema: { body: Run }, config: { audit: false } } as const;

  router.post('/run', options, ({ body }, reply) => {
    api.keys.require(reply, body.appName);
    return start(api, { ...body, streaming: false }, reply).then(collect);
  });

  router.post('/run_sse', options, async ({ body }, reply) => {
    api.keys.require(reply, body.appName);
    return sendFrames(reply, toFrames(api, await start(api, body, reply)));
  });
}

async function collect(run: StartedRun): Promise<Event[]> {
  const events: Event[] = [];
  for await (const event of run) if (event) events.push(event);
  return events;
}

async function start(api: ApiContext, run: Run, reply: FastifyReply): Promise<StartedRun> {
  const { newMessage, streaming = false, stateDelta, customMetadata } = run;
  const ids = { app: run.appName, user: run.userId, session: run.sessionId };
  const signal = api.signalFor(reply);
  const reserve = reserverFor(reply);
  requireApp(api, ids.app);
  const messageId = randomUUID();
  const after = await countEvents(api, ids);
  if ('confirmations' in newMessage) {
    const decided = await decide(api, ids, newMessage.confirmations);
    reply.request.audited = { ...ids, action: 'approval.decided' };
    releaseBody(reply.request);
    return (async function* () {
      for (const messageId of decided)
        yield* followRun(api, { ids, messageId, after, streaming, reserve }, signal);
    })();
  }
  await acceptInput(api, ids, {
    kind: 'message',
    messageId,
    parts: newMessage.parts,
    stateDelta,
    customMetadata,
  });
  releaseBody(reply.request);
  return followRun(api, { ids, messageId, after, streaming, reserve }, signal);
}

/** Returns the new decisions' message ids. A repeated decision starts no turn, so it is left out. */
async function decide(api: ApiContext, ids: SessionIds, confirmations: Confirmation[]): Promise<string[]> {
  const decided: string[] = [];
  for (const { id, approved } of confirmations) {
    const row = await requireWait(api.db, ids.app, 'approval', id);
    if (sessionKey(row.ids) !== sessionKey(ids))
      throw new Refusal('not-found', 'This session has no approval with this id.');
    const message = await answerWait(api, row, { decision: { approved } });
    if (!row.ended) decided.push(message.id);
  }
  return decided;
}

async function* toFrames({ log }: ApiContext, events: StartedRun): AsyncGenerator<string> {
  try {
    for await (const event of events) yield event ? toFrame(withoutCredentials(event)) : HEARTBEAT;
  } catch (err) {
    if (!(err instanceof Refusal)) log.error({ err }, 'a run could not be followed');
    const error =
      err instanceof Refusal ? err.message : 'The run could not be followed. The log has the cause.';
    yield toFrame({ error });
  }
}
