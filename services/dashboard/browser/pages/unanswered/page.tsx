import type { Lack } from '@recado/contracts';
import type { VNode } from 'preact';
import { counted } from '../../lib/format.ts';
import { go, linkTo, type PageProps } from '../../lib/route.ts';
import { useAction } from '../../lib/use-action.ts';
import { useSteadyList } from '../../lib/use-steady-list.ts';
import { useView } from '../../lib/use-view.ts';
import { errorInWords, PERIODS } from '../../lib/words.ts';
import { ClearEnded } from '../../parts/clear-ended.tsx';
import { Select } from '../../parts/fields.tsx';
import { Page } from '../../parts/page.tsx';
import { CursorPager } from '../../parts/pager.tsx';
import { Empty, FloatingOutcome, Loaded } from '../../parts/states.tsx';
import { type Columns, Table } from '../../parts/table.tsx';
import { type Found, REASONS, totalCount } from '../../parts/unanswered.tsx';
import { dismissAll, isDismissible, retryAll } from './actions.ts';
import { Row } from './row.tsx';

const COLUMNS: Columns = [
  ['User and session', 'wide'],
  ['Outcome'],
  ['Since', 'numeric'],
  ['Action', 'numeric'],
];

const USUAL = 'waiting,undelivered,failed,fallback';
const ANY_TIME = 'any';

const OUTCOMES: [string, string][] = [
  [USUAL, 'Waiting, or no real answer'],
  ['waiting,undelivered', 'Waiting or not delivered'],
  ['failed,fallback', 'Failed or fallback reply'],
  ...Object.entries(REASONS).map(([lack, [label]]): [Lack, string] => [lack as Lack, label]),
];

export function UnansweredPage({
  params: { lacks = USUAL, since = ANY_TIME, error, cursor },
}: PageProps): VNode {
  const chosen = { lacks, since, error };
  const filter = { ...chosen, since: since === ANY_TIME ? undefined : since };
  const view = useView('/api/unanswered', { ...filter, cursor }, { everyMs: 2_000 });
  const action = useAction();
  const groups = view.data?.groups ?? [];
  const selected = groups.filter((group) => !error || group.error === error);
  const failed = totalCount(selected.filter(({ lack }) => lack === 'failed'));
  const dismissible = totalCount(selected.filter(({ lack }) => isDismissible(lack)));
  const errors = [...new Set([...groups.map((group) => group.error), error])].flatMap((code) => code ?? []);

  const choice = (label: string, name: keyof typeof chosen, options: [string, string][]): VNode => (
    <Select
      label={label}
      options={options}
      chosen={chosen[name]}
      onChoose={(value) => go('unanswered', { ...chosen, [name]: value })}
    />
  );

  return (
    <Page
      title="Unanswered"
      about="Sessions whose last message has had no real answer, the longest without one first."
      actions={
        <>
          <button
            type="button"
            disabled={dismissible === 0 || action.busy}
            onClick={() =>
              confirm(
                `Dismiss ${counted(dismissible, 'session')}? Their users get no answer, and no longer count.`,
              ) && action.run(() => dismissAll(filter).finally(view.refresh))
            }
          >
            Dismiss all {dismissible || ''}
          </button>
          <button
            type="button"
            class="primary"
            disabled={failed === 0 || action.busy}
            onClick={() => action.run(() => retryAll(filter).finally(view.refresh))}
          >
            {action.busy ? 'Working…' : `Retry all ${failed || ''} failed`}
          </button>
        </>
      }
    >
      <div class="fields filters">
        {choice('Outcome', 'lacks', OUTCOMES)}
        {choice('Error', 'error', [
          ['', 'Any'],
          ...errors.map((code): [string, string] => [code, errorInWords(code)]),
        ])}
        {choice('Time', 'since', [...PERIODS, [ANY_TIME, 'Any']])}
      </div>
      <Loaded view={view}>
        {(found) => (
          <>
            <Sessions key={linkTo('', { ...chosen, cursor })} found={found} error={error} />
            <CursorPager page="unanswered" place={{ ...chosen, cursor }} next={found.next} />
          </>
        )}
      </Loaded>
      <FloatingOutcome of={action} />
    </Page>
  );
}

function Sessions({ found: { groups, sessions, next }, error }: { found: Found; error?: string }): VNode {
  const list = useSteadyList(
    sessions,
    ({ app, user, session, lack }) => linkTo(lack === 'undelivered' ? lack : '', { app, user, session }),
    ({ since }) => Boolean(next) && since >= (sessions.at(-1)?.since ?? 0),
  );
  if (list.entries.length === 0)
    return (
      <Empty icon="done" title="No session matches">
        A session leaves this list when its user gets an answer, from the agent or from a person, or when it
        is dismissed.
      </Empty>
    );
  return (
    <>
      <div class="row spread">
        <strong>
          {counted(totalCount(groups.filter((group) => !error || group.error === error)), 'session')}
        </strong>
        <ClearEnded {...list} />
      </div>
      <Table class="unanswered" columns={COLUMNS}>
        {list.entries.map(({ key, item, hasEnded }) => (
          <Row key={key} session={item} hasEnded={hasEnded} />
        ))}
      </Table>
    </>
  );
}
