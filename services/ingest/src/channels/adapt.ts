// Joins a channel's translation to what Recado does for every channel.

import { StartupError } from '@recado/platform';
import type { Download } from '@recado/sdk';
import { isChannelError } from '@recado/sdk/channels/error';
import { HOUR_MS } from '@recado/text';
import { z } from 'zod';
import { TIME_LIMITS_MS, throwFailure, toRefusal, within } from './calls.ts';
import type { AppChannel, OpenChannel } from './channel.ts';
import { readLatest } from './contacts.ts';
import { helpDeskRequests } from './help-desk/requests.ts';
import { fileFetcher, requireSize } from './http/download.ts';
import { withContext } from './inbound/context.ts';
import { keepListening } from './inbound/listen.ts';
import { reportingUnverified } from './inbound/unverified.ts';
import { replyRequests } from './outbound/requests.ts';

const Limits = z.object({ perSecond: z.number().positive(), perDay: z.number().nonnegative().optional() });
const DEFAULT_LIMITS = { perSecond: 10 };

const refuse = (error: unknown): Promise<never> => Promise.reject(toRefusal(error));

export function adapt(channel: AppChannel): OpenChannel {
  const { name, title, definition } = channel;
  const { account, helpDesk, replyWindow } = definition;
  const { receive, handshake, poll, listen, download, readQuoted, lookUp, addressOf, limits, check } =
    definition;
  const optional = <T>(call: () => T | Promise<T>): Promise<T> =>
    within(title, TIME_LIMITS_MS.optional, undefined, call);

  const opened: OpenChannel = {
    account,
    addressOf,
    isHelpDesk: Boolean(helpDesk),
    requestsFor(context, reply) {
      if (helpDesk) return helpDeskRequests(context, channel, helpDesk, reply);
      const { toUser, last } = replyRequests(context, channel, reply);
      return [...toUser, ...last];
    },
    limits: () => optional(async () => Limits.parse(await limits?.())).catch(() => DEFAULT_LIMITS),
  };
  if (receive)
    opened.receive = reportingUnverified(channel, (ingest, { url, headers, body }) =>
      withContext(ingest, channel, async (recado) => {
        const answer = await receive(new Request(url, { method: 'POST', headers, body }), recado);
        return answer instanceof Response ? answer : undefined;
      }).catch(refuse),
    );
  if (handshake) opened.handshake = (request) => (async () => handshake(request))().catch(refuse);
  if (poll || listen) opened.listen = (ingest) => keepListening(ingest, channel);

  if (download)
    opened.download = (source, { maxBytes, signal }) =>
      within(title, TIME_LIMITS_MS.file, signal, async (signal): Promise<Download> => {
        const file = await download(source, {
          maxBytes,
          signal,
          fetchFile: fileFetcher(title, { maxBytes, signal }),
        });
        requireSize(file.bytes.length, maxBytes);
        return file;
      }).catch(throwFailure);
  if (readQuoted)
    opened.readQuoted = (source, signal) =>
      within(title, TIME_LIMITS_MS.message, signal, (signal) => readQuoted(source, signal)).catch(
        throwFailure,
      );
  if (lookUp) opened.lookUp = (personId) => optional(() => lookUp(personId)).catch(() => ({}));

  if (replyWindow)
    opened.replyWindow = async (db, ids) => ({
      closesAt: (await readLatest(db, name, ids)).writtenAt * 1000 + replyWindow.hours * HOUR_MS,
      holdsReplies: replyWindow.template !== undefined,
    });
  if (check)
    opened.check = (signal) =>
      check(signal).catch((error: unknown) => {
        // The doctor adds advice of its own to any other error.
        throw isChannelError(error) && error.code === 'invalid-request'
          ? new StartupError(error.message)
          : error;
      });
  return opened;
}
