import type { OutreachProgress } from '@recado/contracts';
import type { VNode } from 'preact';
import { post } from '../../lib/api.ts';
import { counted, dateTime, number, percent } from '../../lib/format.ts';
import { useAction } from '../../lib/use-action.ts';
import type { Tone } from '../../lib/words.ts';
import { Figure } from '../../parts/figure.tsx';
import { Badge, Notice, Outcome } from '../../parts/states.tsx';
import { MISSES, Missed } from './missed.tsx';

const STEPS = { delivered: 'Delivered', read: 'Read', replied: 'Replied' };

function stageOf({ stopped, pending, at, waitsFor, sent }: OutreachProgress): [label: string, tone: Tone] {
  if (stopped) return ['Stopped', 'plain'];
  if (pending === 0) return sent > 0 ? ['Finished', 'good'] : ['Reached nobody', 'bad'];
  if (Date.parse(at) > Date.now()) return ['Scheduled', 'plain'];
  return waitsFor ? ['Waiting', 'warn'] : ['Sending', 'busy'];
}

export function OutreachCard(outreach: OutreachProgress & { app: string; onStopped(): void }): VNode {
  const { app, id, channel, at, expiresAt, stopped, waitsFor, total, pending, sent } = outreach;
  const [label, tone] = stageOf(outreach);
  const isOpen = pending > 0 && !stopped;
  const action = useAction();
  const stop = (): unknown =>
    confirm(`Stop ${id}? Those who have not been written to will not be. It cannot be resumed.`) &&
    action.run(() => post('/api/outreach/stop', { app, id }).finally(outreach.onStopped));

  return (
    <article class="outreach card" aria-label={id}>
      <header class="row spread">
        <div>
          <h2 class="row">
            <bdi>{id}</bdi> <Badge tone={tone}>{label}</Badge>
          </h2>
          <p class="muted small">
            {app} · {channel} · {counted(total, 'recipient')} · {dateTime(at)}
            {isOpen && ` · expires ${dateTime(expiresAt)}`}
          </p>
        </div>
        {isOpen && (
          <button type="button" class="danger" disabled={action.busy} onClick={stop}>
            Stop
          </button>
        )}
      </header>
      <Outcome of={action} />
      {isOpen && waitsFor && <Notice tone="warn">{waitsFor}</Notice>}
      <span class="track" aria-hidden="true">
        {(['sent', ...MISSES] as const).map(
          (status) =>
            outreach[status] > 0 && <i key={status} class={status} style={{ flexGrow: outreach[status] }} />,
        )}
        <span style={{ flexGrow: pending }} />
      </span>
      <dl class="figures compact">
        <Figure label="Sent" value={number(sent)}>
          {pending > 0 ? `${number(pending)} to go` : `${percent(sent, total)} of the list`}
        </Figure>
        {(['delivered', 'read', 'replied'] as const).map((step) => (
          <Figure key={step} label={STEPS[step]} value={number(outreach[step])}>
            {percent(outreach[step], sent)} of the sent
          </Figure>
        ))}
      </dl>
      {MISSES.map(
        (status) =>
          outreach[status] > 0 && <Missed key={status} {...{ app, id, status }} count={outreach[status]} />,
      )}
    </article>
  );
}
