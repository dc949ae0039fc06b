import type { ConversationLine, Delivery, Said, SaidFile, SessionIds } from '@recado/contracts';
import { type ComponentChildren, Fragment, type VNode } from 'preact';
import type { Conversation } from '../../../src/views/index.ts';
import { urlOf } from '../../lib/api.ts';
import { clockTime, dateTime } from '../../lib/format.ts';
import { queryString } from '../../lib/route.ts';
import { DeliveryState } from '../../parts/delivery.tsx';
import { Icon } from '../../parts/icon.tsx';
import { Prose } from '../../parts/prose.tsx';
import { Loading } from '../../parts/states.tsx';
import { useLines } from './use-lines.ts';

interface Props {
  ids: SessionIds;
  conversation: Conversation;
  /** What follows the last message. */
  children: ComponentChildren;
}

export function Messages({ ids, conversation: { standing, deliveries, pending }, children }: Props): VNode {
  const { lines: all, isWhole, showEarlier } = useLines(ids, standing?.lastSeq ?? 0);
  const said = (all ?? []).filter((line) => 'text' in line);
  const logged = new Set(said.map(({ messageId }) => messageId));
  // The last event of a person's reply repeats its files.
  const byPeople = new Set(said.flatMap(({ kind, messageId }) => (kind === 'person' ? [messageId] : [])));
  const lines = all?.filter((line) => line.kind !== 'agent' || !byPeople.has(line.messageId));
  const deliveryOf = new Map(deliveries.map((delivery) => [delivery.messageId, delivery]));

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div class="messages" role="log" aria-label="Messages" tabIndex={0}>
      <div>
        {showEarlier && (
          <button type="button" onClick={showEarlier}>
            Show earlier messages
          </button>
        )}
        {!lines && <Loading />}
        {lines?.map((line, place) => (
          <Fragment key={line.seq}>
            {dayOf(line) !== dayOf(lines[place - 1]) && <p class="day">{dayOf(line)}</p>}
            {'text' in line ? (
              <Message
                ids={ids}
                said={line}
                delivery={line.kind === 'user' ? undefined : deliveryOf.get(line.messageId ?? '')}
              />
            ) : (
              <p class="happened said" dir="auto">
                {describe(line)} · {clockTime(line.at)}
              </p>
            )}
          </Fragment>
        ))}
        {isWhole &&
          pending
            .filter(({ messageId }) => !logged.has(messageId))
            .map(({ messageId, kind, text, receivedAt }) => (
              <div key={messageId} class={`message ${kind === 'reply' ? 'person' : 'user'} on-its-way`}>
                <Prose>{text || 'A file'}</Prose>
                <footer>{kind === 'reply' ? 'Sending…' : clockTime(receivedAt)}</footer>
              </div>
            ))}
        {children}
      </div>
    </div>
  );
}

const dayOf = (line?: ConversationLine): string | undefined =>
  line && new Date(line.at).toLocaleDateString(undefined, { dateStyle: 'full' });

function describe(line: Exclude<ConversationLine, Said>): string {
  const who = line.by ?? 'Someone';
  if (line.kind === 'handoff')
    return line.reason ? `A person was asked for: ${line.reason}` : 'A person was asked for';
  if (line.kind === 'decision') return `${who} ${line.isApproved ? 'approved' : 'refused'} ${line.tool}`;
  return {
    handed_back: `${who} handed back to the assistant`,
    closed: `${who} closed the conversation`,
    timed_out: 'Nobody wrote for a while, so the assistant took over',
  }[line.why];
}

function Message({ ids, said, delivery }: { ids: SessionIds; said: Said; delivery?: Delivery }): VNode {
  const { kind, seq, at, by, text, descriptions, files, choices } = said;
  return (
    <div class={`message ${kind}`}>
      {descriptions.map((description) => (
        <p key={description} class="description said" dir="auto">
          {description.trim().slice(1, -1).trim()}
        </p>
      ))}
      {files.map((file, place) => (
        <Attachment key={place} file={file} url={fileUrl(ids, seq, file)} />
      ))}
      {(text || choices.length > 0) && (
        <Prose>{[text, ...choices.map((choice) => `• ${choice}`)].filter(Boolean).join('\n')}</Prose>
      )}
      <footer>
        {kind !== 'user' && <bdi>{kind === 'agent' ? 'Assistant' : (by ?? 'A colleague')} · </bdi>}
        <time title={dateTime(at)}>{clockTime(at)}</time>
        {delivery && ' · '}
        {delivery && <DeliveryState {...delivery} />}
      </footer>
    </div>
  );
}

const fileUrl = (ids: SessionIds, seq: number, { id, part }: SaidFile): string =>
  urlOf(
    id
      ? `/api/inbox/reply-file${queryString({ ...ids, id })}`
      : `/api/inbox/user-file${queryString({ ...ids, seq: `${seq}`, part: `${part}` })}`,
  );

function Attachment({ file: { mimeType, name, transcript }, url }: { file: SaidFile; url: string }): VNode {
  if (/^image\/(png|jpeg|gif|webp|avif)\b/i.test(mimeType))
    return (
      <a href={url} download={name ?? ''} class="photo" title="Save the photo">
        <img src={url} alt={name ?? 'A photo'} loading="lazy" />
      </a>
    );
  if (/^(audio|video)\//i.test(mimeType)) {
    const Player = /^audio/i.test(mimeType) ? 'audio' : 'video';
    return (
      <figure>
        <Player
          src={url}
          controls
          preload="none"
          aria-label={name ?? (Player === 'audio' ? 'A voice note' : 'A video')}
        />
        {transcript && (
          <figcaption class="said" dir="auto" title="Written down by a machine, which may have misheard">
            {transcript}
          </figcaption>
        )}
      </figure>
    );
  }
  return (
    <a href={url} download={name ?? ''} class="file">
      <Icon name="clip" />
      <bdi>{name ?? 'A file'}</bdi>
    </a>
  );
}
