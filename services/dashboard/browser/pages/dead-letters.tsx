import type { VNode } from 'preact';
import type { Views } from '../../src/views/index.ts';
import { post } from '../lib/api.ts';
import { counted, listed } from '../lib/format.ts';
import { linkTo } from '../lib/route.ts';
import { useAction } from '../lib/use-action.ts';
import { useSteadyList } from '../lib/use-steady-list.ts';
import { useView } from '../lib/use-view.ts';
import { ClearEnded } from '../parts/clear-ended.tsx';
import { Page } from '../parts/page.tsx';
import { Badge, Empty, FloatingOutcome, Loaded, Notice, Outcome } from '../parts/states.tsx';
import { Ago } from '../parts/times.tsx';

type List = Views['/v1/admin/dead-letters'];
type DeadLetter = List['deadLetters'][number];

const SHOWN = 100;

async function retry(which: { ids: string[] } | { all: true }): Promise<string> {
  const { retried, silent } = await post<{ retried: string[]; silent: string[] }>(
    '/v1/admin/dead-letters/retry',
    which,
  );
  if (retried.length === 0 && silent.length > 0)
    throw new Error(`Not retried. No answer came from ${listed(silent)}.`);
  return `Retrying ${counted(retried.length, 'dead letter')}. What fails again comes back here.`;
}

async function dismiss(id: string): Promise<string> {
  const { dismissed } = await post<{ dismissed: string[] }>('/v1/admin/dead-letters/dismiss', { ids: [id] });
  if (dismissed.length === 0)
    throw new Error('Not dismissed. It is gone already, or ingest does not answer.');
  return 'Dismissed';
}

export function DeadLettersPage(): VNode {
  const view = useView('/v1/admin/dead-letters', { limit: `${SHOWN}` }, { everyMs: 3_000 });
  const action = useAction();
  return (
    <Page
      title="Dead letters"
      about="Work that has used up its attempts. It is kept until it is retried or dismissed."
      actions={
        <button
          type="button"
          class="primary"
          disabled={!view.data?.deadLetters.length}
          onClick={() => action.run(() => retry({ all: true }).finally(view.refresh))}
        >
          Retry all
        </button>
      }
    >
      <Loaded view={view}>{(list) => <Letters {...list} />}</Loaded>
      <FloatingOutcome of={action} />
    </Page>
  );
}

function Letters({ deadLetters, silent }: List): VNode {
  const isFull = deadLetters.length === SHOWN;
  const list = useSteadyList(
    deadLetters,
    ({ service, id, diedAt }) => service + id + diedAt,
    ({ service, diedAt }) =>
      silent.includes(service) || (isFull && diedAt <= (deadLetters.at(-1)?.diedAt ?? '')),
  );
  return (
    <>
      {list.entries.length > 0 && (
        <div class="row end">
          <ClearEnded {...list} />
        </div>
      )}
      {list.entries.map(({ key, item, hasEnded }) => (
        <Letter key={key} {...item} hasEnded={hasEnded} />
      ))}
      {isFull && <p class="muted">These are the newest {SHOWN}. "Retry all" takes the older ones too.</p>}
      {silent.length > 0 && (
        <Notice tone="warn">Unknown for the services that do not answer: {listed(silent)}.</Notice>
      )}
      {list.entries.length + silent.length === 0 && (
        <Empty icon="letter" title="No dead letters">
          Work that keeps failing would be listed here, with its error.
        </Empty>
      )}
    </>
  );
}

const DISMISSIBLE: Record<string, { noun: string; effect: string }> = {
  'reply.due': { noun: 'reply', effect: 'Its delivery stays failed' },
  'event.due': { noun: 'event', effect: 'It can still be read from the feed' },
};

function Letter(letter: DeadLetter & { hasEnded: boolean }): VNode {
  const { id, service, type, app, user, session, messageId, error, diedAt, hasEnded } = letter;
  const action = useAction();
  const isOver = hasEnded || Boolean(action.report);
  const unsent = DISMISSIBLE[type];
  return (
    <article class={isOver ? 'letter card ended' : 'letter card'}>
      <header class="row spread">
        <div>
          <h2 class="row">
            {type} <Badge>{service}</Badge>
          </h2>
          <p class="muted small">
            <Ago at={Date.parse(diedAt)} /> ·{' '}
            {[app, user, !user && session].map((name) => name && `${name} · `)}
            {app && user && session && (
              <>
                <a href={linkTo('sessions/timeline', { app, user, session })}>{session}</a> ·{' '}
              </>
            )}
            {messageId && `${messageId} · `}
            <code>{id}</code>
          </p>
        </div>
        <div class="row">
          {unsent && !isOver && (
            <button
              type="button"
              title={`Give up on this ${unsent.noun}. ${unsent.effect}`}
              onClick={() =>
                confirm(`Dismiss this ${unsent.noun}? It will never be sent.`) &&
                action.run(() => dismiss(id))
              }
            >
              Dismiss
            </button>
          )}
          <button
            type="button"
            aria-disabled={isOver}
            onClick={() => isOver || action.run(() => retry({ ids: [id] }).then(() => 'Retried'))}
          >
            {action.report ?? (hasEnded ? 'No longer here' : 'Retry')}
          </button>
        </div>
      </header>
      <pre class="bad">{error}</pre>
      {action.error && <Outcome of={action} />}
    </article>
  );
}
