import type { VNode } from 'preact';
import type { Views } from '../../src/views/index.ts';
import { post } from '../lib/api.ts';
import { ago, counted, dateTime, listed } from '../lib/format.ts';
import { linkTo } from '../lib/route.ts';
import { useAction } from '../lib/use-action.ts';
import { useView } from '../lib/use-view.ts';
import { Page } from '../parts/page.tsx';
import { Badge, Empty, Loaded, Notice, Outcome } from '../parts/states.tsx';

type DeadLetter = Views['/v1/admin/dead-letters']['deadLetters'][number];

const SHOWN = 100;

export function DeadLettersPage(): VNode {
  const view = useView('/v1/admin/dead-letters', { limit: `${SHOWN}` }, { everyMs: 3_000 });
  const action = useAction();
  const retry = (which: { ids: string[] } | { all: true }): unknown =>
    action.run(async () => {
      const { retried } = await post<{ retried: string[] }>('/v1/admin/dead-letters/retry', which);
      view.refresh();
      return `Retrying ${counted(retried.length, 'dead letter')}. What fails again comes back here.`;
    });

  return (
    <Page
      title="Dead letters"
      about="Facts that used up their attempts. They are kept until they are retried."
      actions={
        Boolean(view.data?.deadLetters.length) && (
          <button type="button" class="primary" onClick={() => retry({ all: true })}>
            Retry all
          </button>
        )
      }
    >
      <Outcome of={action} />
      <Loaded view={view}>
        {({ deadLetters, silent }) => (
          <>
            {silent.length > 0 && (
              <Notice tone="warn">Not answering, and so not listed: {listed(silent)}.</Notice>
            )}
            {deadLetters.map((letter) => (
              <Letter
                key={letter.service + letter.id}
                {...letter}
                onRetry={() => retry({ ids: [letter.id] })}
              />
            ))}
            {deadLetters.length === SHOWN && (
              <p class="muted">These are the newest {SHOWN}. "Retry all" takes the older ones too.</p>
            )}
            {deadLetters.length === 0 && (
              <Empty icon="letter" title="No dead letters">
                Work that keeps failing would be listed here, with its error.
              </Empty>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

const Letter = ({
  id,
  service,
  type,
  app,
  user,
  session,
  messageId,
  error,
  diedAt,
  onRetry,
}: DeadLetter & { onRetry(): void }): VNode => (
  <article class="letter card">
    <header class="row spread">
      <div>
        <h2 class="row">
          {type} <Badge>{service}</Badge>
        </h2>
        <p class="muted small">
          <time title={dateTime(diedAt)}>{ago(Date.parse(diedAt))}</time> ·{' '}
          {[app, user].map((name) => name && `${name} · `)}
          {session && (
            <>
              <a href={linkTo('sessions', { text: session })}>{session}</a> ·{' '}
            </>
          )}
          {messageId && `${messageId} · `}
          <code>{id}</code>
        </p>
      </div>
      <button type="button" onClick={onRetry}>
        Retry
      </button>
    </header>
    <pre class="bad">{error}</pre>
  </article>
);
