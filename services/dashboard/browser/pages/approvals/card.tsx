import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Decided, PendingApproval } from '../../../src/views/index.ts';
import { post } from '../../lib/api.ts';
import { useMe } from '../../lib/me.ts';
import { linkTo } from '../../lib/route.ts';
import { useAction } from '../../lib/use-action.ts';
import { userInWords } from '../../lib/words.ts';
import { Prose } from '../../parts/prose.tsx';
import { Badge, Notice, Outcome } from '../../parts/states.tsx';
import { Due } from '../../parts/times.tsx';

interface Props {
  approval: PendingApproval;
  hasEnded: boolean;
  isSought: boolean;
  onDecided(): void;
}

export function ApprovalCard({ approval, hasEnded, isSought, onDecided }: Props): VNode {
  const { id, app, userId, sessionId, tool, text, args, approver, expiresAt, overtaken } = approval;
  const action = useAction();
  const place = { app, user: userId, session: sessionId };
  const { roles } = useMe();
  const card = useRef<HTMLElement>(null);
  const note = useRef<HTMLInputElement>(null);
  useEffect(() => void (isSought && card.current?.focus()), [isSought]);

  function decide(approved: boolean): void {
    // The buttons are about to disappear, so move the keyboard focus to the card.
    card.current?.focus({ preventScroll: true });
    action.run(async () => {
      const decision = { app, id, approved, note: note.current?.value.trim() || undefined };
      const { isRepeat, isKept } = await post<Decided>('/api/decision', decision).finally(onDecided);
      const how = approved ? 'approved' : 'refused';
      if (isRepeat) return `It was ${how} already. The first name and note stand.`;
      return `You ${how} it.${isKept ? ' That takes effect when the session is handed back.' : ''}`;
    });
  }

  const isOpen = !hasEnded && !action.report;
  return (
    <article ref={card} class="approval card" tabIndex={-1} aria-label={`${tool} for ${userId}`}>
      <header class="row spread">
        <div>
          <h2 class="row">
            {tool}{' '}
            <Badge tone={isOpen && approver === 'operator' ? 'warn' : 'plain'}>For the {approver}</Badge>
          </h2>
          <p class="muted small">
            {app} · <bdi>{userInWords(userId)}</bdi> ·{' '}
            {roles.includes('manager') ? (
              <a href={linkTo('sessions/timeline', place)}>{sessionId}</a>
            ) : (
              sessionId
            )}
          </p>
        </div>
        <span class={isOpen ? undefined : 'unseen'}>
          <Due verb="Expires" at={Date.parse(expiresAt)} />
        </span>
      </header>
      {text && <Prose>{text}</Prose>}
      <pre>{args}</pre>
      {isOpen && overtaken && (
        <Notice tone="warn">
          The user has written since, and may have changed the request. Read the session first.
        </Notice>
      )}
      <footer>
        <Outcome of={action} />
        {hasEnded && !action.report && !action.error && !action.busy && (
          <Notice>No longer pending: it was decided elsewhere or withdrawn, or it expired.</Notice>
        )}
        {isOpen && approver === 'user' && <p class="muted">Only the user may decide this one.</p>}
        {isOpen && approver === 'operator' && (
          <div class="row">
            <input
              ref={note}
              maxLength={10_000}
              aria-label="Note"
              placeholder="Note (the user may be told)"
            />
            <button type="button" class="primary" disabled={action.busy} onClick={() => decide(true)}>
              Approve
            </button>
            <button type="button" class="danger" disabled={action.busy} onClick={() => decide(false)}>
              Refuse
            </button>
          </div>
        )}
      </footer>
    </article>
  );
}
