// A message with attachments is numbered and acknowledged at once, and goes to the agent after the downloads. Later
// inputs wait for it, so it is always published in the end, with a line of text in place of each file that failed.

import { type Part, QUOTED_FILE } from '@recado/contracts';
import {
  ByteBudget,
  type Dependency,
  type FactHandler,
  MIB,
  Outage,
  PermanentFailure,
  type ServiceContext,
  type Task,
} from '@recado/platform';
import type { Download, IncomingFile } from '@recado/sdk';
import { publishInput } from '../../inputs/bodies.ts';
import { channelPart, diagnose } from '../../replies/sender.ts';
import { Missing, Unfetchable } from '../calls.ts';
import type { Channels } from '../channel.ts';
import {
  asText,
  type Contact,
  contactState,
  inReplyTo,
  MAX_ATTACHMENTS,
  mention,
  quotedFiles,
  unreadable,
  unreadableFile,
} from '../text/message.ts';

/** For all of a message's files together. In base64 that is still within the 20 MB that a model takes in a request. */
const MAX_BYTES = 14 * MIB;
const MAX_WAIT_MS = 120_000;
/** Chatwoot announces a file while it is still storing it. */
const MISSING_WAIT_MS = 10_000;

/** A download is outside the heap. It is encoded and stored, which copies it several times, under this budget. */
const storing = new ByteBudget(6 * MIB);

type FetchTask = Task<'fetch.due'>;
/** A file, and the index of the part that it replaces. */
type Wanted = IncomingFile & { at: number };

export function fetchHandler(channels: Channels, context: ServiceContext): FactHandler<'fetch.due'> {
  return {
    async run(task) {
      const { app, unfetched } = task.data;
      const channel = channels.get(app)?.get(unfetched.channel);
      if (!channel) await context.outages.awaitConfig(channelPart(app, unfetched.channel), task);
      const fetched = new Map<number, Part[]>();
      const wanted: Wanted[] = [...unfetched.attachments];
      if (unfetched.quoted) {
        const { at, source } = unfetched.quoted;
        const quoted = await fetchOne(context, task, () => channel?.readQuoted?.(source, task.signal));
        if (typeof quoted !== 'string') {
          fetched.set(at, [{ text: inReplyTo(asText(quoted)) }]);
          wanted.push(...quotedFiles(quoted).map((file) => ({ ...file, at })));
        }
      }
      const files = new Map<Wanted, Download | string | undefined>();
      let bytes = 0;
      for (const attachment of wanted.slice(0, MAX_ATTACHMENTS)) {
        const { source } = attachment;
        const options = { maxBytes: MAX_BYTES - bytes, signal: task.signal };
        const file = source
          ? await fetchOne(context, task, () => channel?.download?.(source, options))
          : undefined;
        if (typeof file === 'object') bytes += file.bytes.length;
        files.set(attachment, file);
      }
      const contact = unfetched.contact ? await channel?.lookUp?.(unfetched.contact) : undefined;
      await storing.run(bytes, () => {
        for (const [attachment, file] of files)
          fetched.set(attachment.at, [...(fetched.get(attachment.at) ?? []), ...partsFor(attachment, file)]);
        return publishFetched(task, fetched, contact);
      });
    },
    giveUp: (task) => publishFetched(task, new Map()),
  };
}

function publishFetched(task: FetchTask, fetched: Map<number, Part[]>, contact?: Contact): Promise<void> {
  const { unfetched: _unfetched, ...message } = task.data;
  const parts = message.parts.flatMap((part, at) => fetched.get(at) ?? [part]);
  const stateDelta = contactState(contact) ?? message.stateDelta;
  return task.complete((tx) => publishInput(tx, { ...message, parts, stateDelta }));
}

/** Returns what `ask` gives, or the reason why there is nothing. Throws if it should be retried later. */
async function fetchOne<T extends object>(
  { outages }: ServiceContext,
  task: FetchTask,
  ask: () => Promise<T> | undefined,
): Promise<T | string> {
  const { data, signal, waitedMs = 0 } = task;
  const files: Dependency = {
    kind: 'channel',
    name: `The attachments on the ${data.unfetched.channel} channel of ${data.app}`,
    diagnose(error) {
      if (signal.aborted) return undefined;
      return error instanceof PermanentFailure && !(error instanceof Unfetchable)
        ? 'broken'
        : diagnose(error);
    },
  };
  const isLastTry = waitedMs >= MAX_WAIT_MS;
  try {
    return await outages.call(
      files,
      { waitedMs: task.waitedMs, skipsPause: task.skipsPause || isLastTry },
      async () => ask() ?? Promise.reject(new Missing()),
    );
  } catch (err) {
    if (err instanceof Missing && waitedMs < MISSING_WAIT_MS)
      throw new Outage('An attachment is not there yet', Math.max(250, waitedMs / 2)).within(MISSING_WAIT_MS);
    if (err instanceof Outage && !isLastTry) throw err.within(MAX_WAIT_MS - waitedMs);
    if (!(err instanceof Outage || err instanceof PermanentFailure)) throw err;
    task.log.warn({ err }, 'a message goes on without its attachment, or what it replies to');
    return err instanceof Unfetchable ? err.message : 'it could not be fetched';
  }
}

function partsFor(attachment: IncomingFile, file: Download | string | undefined): Part[] {
  if (file === undefined) return [unreadableFile(attachment)];
  const { mimeType, isQuoted } = attachment;
  if (typeof file === 'string')
    return [unreadable(`${attachment.name ?? mimeType ?? 'a file'}, since ${file}`)];
  const name = attachment.name ?? file.name;
  const [bareType] = (mimeType ?? file.mimeType ?? 'application/octet-stream').split(';');
  const { buffer, byteOffset, length } = file.bytes;
  const inline = {
    inlineData: { mimeType: bareType, data: Buffer.from(buffer, byteOffset, length).toString('base64') },
  };
  return name || isQuoted ? [{ text: mention(isQuoted ? QUOTED_FILE : 'A file', name) }, inline] : [inline];
}
