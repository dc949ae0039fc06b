import type { Control, ReplyWindow, SessionIds } from '@recado/contracts';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { PendingApproval } from '../../../src/views/index.ts';
import { post } from '../../lib/api.ts';
import { duration } from '../../lib/format.ts';
import { useMe } from '../../lib/me.ts';
import { useAction } from '../../lib/use-action.ts';
import { useSteadyList } from '../../lib/use-steady-list.ts';
import { useView } from '../../lib/use-view.ts';
import { Icon } from '../../parts/icon.tsx';
import { Empty, Notice, Outcome } from '../../parts/states.tsx';
import { ApprovalCard } from '../approvals/card.tsx';
import { Details } from './details.tsx';
import { Messages } from './messages.tsx';
import { Avatar, channelName, contactName } from './names.tsx';
import { ReplyBox } from './reply-box.tsx';

const WINDOW_WARNING_MS = 3_600_000;

interface Props {
  ids: SessionIds;
  /** The link to the list, for a screen that shows only one of the two. */
  back: string;
  onChange(): void;
}

export function Conversation({ ids, back, onChange }: Props): VNode {
  const me = useMe();
  const { data, error, refresh } = useView('/api/inbox/conversation', ids, { everyMs: 1_000 });
  const action = useAction();
  const pane = useRef<HTMLElement>(null);
  const [showsDetails, setShowsDetails] = useState(false);
  useEffect(() => pane.current?.focus({ preventScroll: true }), []);

  const { handedOff, assignee, generation } = data?.standing ?? {};
  const heldBy = assignee === me.name ? undefined : assignee;
  const isMine = assignee === me.name;
  const name = contactName({ ...data, user: ids.user });
  // What was asked waits for the assistant's turn to end, which can take long while a model is away.
  const [isAsked, setAsked] = useState(false);
  useEffect(() => setAsked(false), [handedOff, assignee]);

  function changed(): void {
    refresh();
    onChange();
  }
  const ask = (control: Control): Promise<unknown> => post('/api/control', { ...ids, control, from: heldBy });
  const button = (label: string, control: Control, kind?: string): VNode => (
    <button
      type="button"
      class={kind}
      onClick={() =>
        action.run(async () => {
          // This button is about to go, so the keyboard moves on to what comes next.
          ((control === 'handoff' && pane.current?.querySelector('textarea')) || pane.current)?.focus();
          await ask(control);
          setAsked(true);
          changed();
        })
      }
    >
      {label}
    </button>
  );

  return (
    <section
      ref={pane}
      class={showsDetails ? 'case-pane shows-details' : 'case-pane'}
      aria-label={`Conversation with ${name}`}
      tabIndex={-1}
      onKeyDown={({ key, isComposing }) => key === 'Escape' && !isComposing && location.assign(back)}
    >
      <header>
        <a href={back} class="back" aria-label="Back to the list">
          <Icon name="back" />
        </a>
        <Avatar name={name} />
        <div class="contact">
          <h2 class="clipped">
            <bdi>{name}</bdi>
          </h2>
          <p class={heldBy ? 'clipped small warn' : 'clipped small muted'} role="status">
            {data?.standing && `${channelName(data.channel)} · ${whoHasIt(handedOff, isMine, heldBy)}`}
          </p>
        </div>
        <button
          type="button"
          class="quiet details-toggle"
          aria-expanded={showsDetails}
          onClick={() => setShowsDetails(!showsDetails)}
        >
          Details
        </button>
        {data?.standing && (
          <div class="row actions">
            {!isMine && button(heldBy ? 'Take over' : 'Take', 'handoff', heldBy ? undefined : 'primary')}
            {handedOff && button('Hand back', 'handback')}
            {handedOff && button('Close', 'finish')}
          </div>
        )}
      </header>
      {!data && !error && <div class="messages" role="status" aria-label="Loading" />}
      {data && !data.standing && (
        <Empty icon="chat" title="This conversation is not here">
          It has been deleted, or the link is wrong.
        </Empty>
      )}
      {data?.standing && (
        <Messages key={generation} ids={ids} conversation={data}>
          <Approvals approvals={data.approvals} onDecided={changed} />
        </Messages>
      )}
      <footer>
        {error && <Notice tone="bad">{error} This page keeps trying, and your draft is kept.</Notice>}
        <Outcome of={action} />
        {isAsked && data?.standing?.inTurn && (
          <Notice>This takes effect when the assistant has finished its reply.</Notice>
        )}
        {data?.window && <WindowNotice channel={channelName(data.channel)} {...data.window} />}
        {data?.standing && (
          <ReplyBox
            ids={ids}
            name={name}
            heldBy={heldBy}
            take={isMine ? undefined : () => ask('handoff')}
            onSent={changed}
          />
        )}
      </footer>
      {data?.standing && <Details ids={ids} conversation={data} />}
    </section>
  );
}

function whoHasIt(isHandedOff: boolean | undefined, isMine: boolean, colleague?: string): string {
  if (!isHandedOff) return 'With the assistant';
  if (isMine) return 'With you';
  return colleague ? `With ${colleague}` : 'Not taken yet';
}

/** A card stays after its approval has ended, to say how. */
function Approvals({ approvals, onDecided }: { approvals: PendingApproval[]; onDecided(): void }): VNode {
  const { entries } = useSteadyList(approvals, ({ id }) => id);
  return (
    <>
      {entries.map(({ key, item, hasEnded }) => (
        <ApprovalCard key={key} approval={item} hasEnded={hasEnded} isSought={false} onDecided={onDecided} />
      ))}
    </>
  );
}

function WindowNotice({ channel, closesAt, holdsReplies }: ReplyWindow & { channel: string }): VNode | null {
  const leftMs = closesAt - Date.now();
  if (leftMs > WINDOW_WARNING_MS) return null;
  if (leftMs > 0)
    return (
      <Notice tone="warn">
        {channel}'s window closes in {duration(leftMs)}. Reply before then.
      </Notice>
    );
  return (
    <Notice tone="warn">
      {channel}'s window is closed, because the customer has not written for 24 hours.{' '}
      {holdsReplies
        ? 'If you reply, they are asked to write again, and get your reply when they do.'
        : 'A reply will not reach them until they write again.'}
    </Notice>
  );
}
