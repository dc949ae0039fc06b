// Sends a reply one request at a time, and records what became of each. A request that is recorded is never repeated.
import type { Delivery } from '@recado/contracts';
import { type FactHandler, Outage, PermanentFailure, type ServiceContext } from '@recado/platform';
import { DAY_MS } from '@recado/text';
import { findWithheld } from '../inputs/withheld.ts';
import { callReceiver, TOO_LATE } from './call.ts';
import { failedBy, Progress, type ReplyTask } from './progress.ts';
import {
  type Attempt,
  type ChannelRequest,
  channelName,
  channelPart,
  FileRefused,
  RecipientRefused,
  type Sender,
} from './sender.ts';

export function deliveryHandler(
  senders: ReadonlyMap<string, ReadonlyMap<string, Sender>>,
  context: ServiceContext,
): FactHandler<'reply.due'> {
  async function deliver(task: ReplyTask, progress: Progress, sender: Sender | undefined): Promise<void> {
    const { reply } = progress;
    const { app, channel, initiated, resend, outcome } = reply;
    const findReason = async (): Promise<Delivery | undefined> =>
      initiated && findWithheld(context.db, reply, initiated);

    if (initiated?.withheld?.status === 'failed')
      await context.outages.report(
        'channel',
        `A trigger for ${channelPart(app, channel)} was not sent. ${initiated.withheld.detail}`,
      );
    // A trigger that was skipped wrote nothing, and its delivery says why.
    const skippedFor = outcome?.status === 'cancelled' ? await findReason() : undefined;
    if (skippedFor && channel !== 'webhook') return progress.end(skippedFor);
    // A bounce becomes a dead letter on its first run. Its progress marks that run, so that an operator's retry does send.
    if (resend?.failure && !progress.isResumed) throw new PermanentFailure(resend.failure);
    if (!sender) {
      const part = channelPart(app, channel);
      await context.outages.awaitConfig(part, task, DAY_MS);
      throw new PermanentFailure(`${TOO_LATE}. No copy of ingest has ${part}`);
    }

    const requests = sender.requestsFor(context, reply).slice(resend?.step, resend && resend.step + 1);
    const hasWords = Boolean(reply.text || reply.piece || outcome?.reply);
    for (const request of requests.slice(progress.stepsDone)) {
      task.signal.throwIfAborted();
      const withheld = hasWords && (await findReason());
      if (withheld) return progress.end(withheld);
      const sent = await send(task, context, request).catch((error: unknown) =>
        error instanceof FileRefused && !resend ? error : Promise.reject(error),
      );
      const news = skippedFor ?? sent ?? 'unsent';
      if (request === requests.at(-1)) return progress.end(news);
      await progress.advance(news);
    }
    await progress.end('unsent');
  }

  return {
    async run(task) {
      const progress = await Progress.resume(task, context);
      const { app, channel, initiated } = task.data;
      const sender = senders.get(app)?.get(channel);
      await deliver(task, progress, sender).catch(async (error: unknown) => {
        if (!(error instanceof PermanentFailure)) throw error;
        // An outreach lists its wrong recipients itself, so they do not become dead letters.
        if (initiated?.recipient && error instanceof RecipientRefused) return progress.end(failedBy(error));
        await progress.fail(error);
      });
    },
    async giveUp(task) {
      const progress = await Progress.resume(task, context);
      await progress.fail(new PermanentFailure(task.fact.error ?? 'Every attempt crashed'));
    },
    commitsInBatches: () => 'byOwner',
  };
}

function send(
  task: ReplyTask,
  { apps, outages }: ServiceContext,
  request: ChannelRequest,
): ReturnType<ChannelRequest> {
  const { data, signal } = task;
  const channel = {
    name: channelName(data.app, data.channel),
    dueAt: data.endedAt,
    waitsForToken: apps.liveVersion(data.app) !== undefined,
  };
  const attempt: Attempt = { signal, reserve: (bytes) => task.reserve(bytes) };
  return callReceiver(outages, task, channel, () => request(attempt)).catch((error: unknown) => {
    if (!(error instanceof Outage && data.initiated)) throw error;
    throw error.within(Math.max(0, data.initiated.expiresAt - Date.now()));
  });
}
