import type { VNode } from 'preact';
import type { Overview } from '../../../src/views/index.ts';
import { counted, duration, number } from '../../lib/format.ts';
import { linkTo } from '../../lib/route.ts';
import { type Found, needsAttention, ReasonBadge, totalCount, Who } from '../../parts/unanswered.tsx';

export const Users = ({ waiting, failed }: Overview): VNode => (
  <div class="users">
    <Group
      title="Waiting now"
      found={waiting}
      lacks="waiting,undelivered,handed_off"
      otherwise="Nobody is waiting for a reply."
    />
    <Group
      title="No real answer"
      found={failed}
      lacks="failed,fallback"
      otherwise="Nobody was left with the fallback reply."
    />
  </div>
);

interface Props {
  title: string;
  found?: Found;
  lacks: string;
  otherwise: string;
}

function Group({ title, found, lacks, otherwise }: Props): VNode {
  const count = found && totalCount(found.groups);
  return (
    <section class={found?.groups.some(needsAttention) ? 'card worrying' : 'card'} aria-label={title}>
      <header class="row spread">
        <h2>{title}</h2>
        <span class="figure">{count === undefined ? 'Unknown' : number(count)}</span>
      </header>
      {!count && <p class="muted">{found ? otherwise : 'Only ingest knows, and it does not answer.'}</p>}
      <ul>
        {found?.sessions.map((session) => (
          <li key={linkTo(session.lack, { app: session.app, user: session.user, session: session.session })}>
            <Who {...session} />
            <ReasonBadge {...session} />
            <span class="numeric small">{duration(Date.now() - session.since)}</span>
          </li>
        ))}
      </ul>
      {Boolean(count) && (
        <a class="more" href={linkTo('unanswered', { lacks })}>
          {count === 1 ? 'Open the list' : `Open the ${counted(count ?? 0, 'session')}`}
        </a>
      )}
    </section>
  );
}
