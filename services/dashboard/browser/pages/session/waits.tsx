import type { OpenWait } from '@recado/contracts';
import type { VNode } from 'preact';
import { linkTo } from '../../lib/route.ts';
import { Due } from '../../parts/times.tsx';

export function Waits({ waits }: { waits: OpenWait[] }): VNode | null {
  if (waits.length === 0) return null;
  return (
    <section class="waits card" aria-label="Waiting for">
      <h2>Waiting for</h2>
      <ul>
        {waits.map((wait, index) => (
          <li key={index}>
            <span class="who">{wait.kind}</span>
            <What wait={wait} />
            <Due verb={wait.kind === 'trigger' ? 'Due' : 'Expires'} at={wait.dueAt} />
          </li>
        ))}
      </ul>
    </section>
  );
}

function What({ wait }: { wait: OpenWait }): VNode {
  switch (wait.kind) {
    case 'approval':
      return (
        <p>
          <a href={linkTo('approvals', { id: wait.id })}>{wait.tool}</a>, by the {wait.approver}
        </p>
      );
    case 'callback':
      return <p>The result of {wait.tool}</p>;
    case 'trigger':
      return <p dir="auto">{wait.text}</p>;
  }
}
