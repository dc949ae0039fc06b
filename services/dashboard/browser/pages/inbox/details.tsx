import type { SessionIds } from '@recado/contracts';
import type { VNode } from 'preact';
import type { Conversation } from '../../../src/views/index.ts';
import { linkTo } from '../../lib/route.ts';
import { useView } from '../../lib/use-view.ts';
import { ForRole } from '../../parts/for-role.tsx';
import { channelName } from './names.tsx';

/** Who the customer is, and what the assistant has learned about them. */
export function Details({ ids, conversation }: { ids: SessionIds; conversation: Conversation }): VNode {
  const { app, user } = ids;
  const profile = useView('/api/profile', { app, user }, { everyMs: 30_000 });
  const entries = profile.data?.entries.filter(({ until }) => !until);
  const known = Object.entries({
    Reason: conversation.standing?.handoffReason,
    Name: conversation.name,
    Phone: conversation.phone,
    Channel: channelName(conversation.channel),
    App: app,
    'Customer id': user,
  });
  return (
    <aside aria-label="Details">
      <dl>
        {known.map(
          ([label, value]) =>
            value && (
              <div key={label}>
                <dt class="muted small">{label}</dt>
                <dd class="said">
                  <bdi>{value}</bdi>
                </dd>
              </div>
            ),
        )}
      </dl>
      <h3>Profile</h3>
      {profile.error && !entries && <p class="muted">It cannot be read just now.</p>}
      {entries?.length === 0 && <p class="muted">Nothing is known yet.</p>}
      <ul>
        {entries?.map(({ id, text }) => (
          <li key={id} dir="auto">
            {text}
          </li>
        ))}
      </ul>
      <ForRole least="manager">
        <p class="row">
          <a href={linkTo('memory', { app, user })}>Edit the profile</a>
          <a href={linkTo('sessions/timeline', ids)}>Open the timeline</a>
        </p>
      </ForRole>
    </aside>
  );
}
