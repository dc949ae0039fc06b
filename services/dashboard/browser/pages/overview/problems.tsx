import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Alert, EndedProblem } from '../../../src/views/index.ts';
import { urlOf } from '../../lib/api.ts';
import { ago, dateTime, duration } from '../../lib/format.ts';
import { errorInWords } from '../../lib/words.ts';

const SHOWN_AT_FIRST = 3;

export const AlertCard = ({ title, causes, link }: Alert): VNode => (
  <section class="alert notice bad" role="alert">
    <header class="row spread">
      <h2>{title}</h2>
      {causes.length === 1 && <Since time={causes[0]?.since} />}
    </header>
    {causes.map(({ detail, since }) => (
      <div key={detail}>
        <p>{errorInWords(detail)}</p>
        {causes.length > 1 && <Since time={since} />}
      </div>
    ))}
    {link && <a href={link.href.startsWith('#') ? link.href : urlOf(link.href)}>{link.label}</a>}
  </section>
);

const Since = ({ time }: { time?: number }): VNode | null =>
  time ? (
    <time class="small" aria-live="off">
      Since {dateTime(time)}, {ago(time)}
    </time>
  ) : null;

export function RecentProblems({ problems }: { problems: EndedProblem[] }): VNode | null {
  const [showsAll, setShowsAll] = useState(false);
  if (problems.length === 0) return null;
  return (
    <section class="recent card" aria-label="Recent problems">
      <header class="row spread">
        <h2>Recent problems</h2>
        {problems.length > SHOWN_AT_FIRST && (
          <button type="button" class="small" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? 'Show fewer' : `Show all ${problems.length}`}
          </button>
        )}
      </header>
      <p class="muted small">These have ended. At most 50 are listed, from the last 7 days.</p>
      <ul>
        {problems.slice(0, showsAll ? undefined : SHOWN_AT_FIRST).map(({ title, detail, since, until }) => (
          <li key={since + detail}>
            <div class="row spread">
              <strong>{title}</strong>
              <span class="muted small">
                <Time at={since} /> to <Time at={until} />, {duration(until - since)}
              </span>
            </div>
            <p class="muted">{errorInWords(detail)}</p>
          </li>
        ))}
      </ul>
    </section>
  );
}

const Time = ({ at }: { at: number }): VNode => (
  <time dateTime={new Date(at).toISOString()}>{dateTime(at)}</time>
);
