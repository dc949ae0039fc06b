import type { UserIds } from '@recado/contracts';
import type { VNode } from 'preact';
import type { Views } from '../../../src/views/index.ts';
import { counted, dateTime } from '../../lib/format.ts';
import { linkTo } from '../../lib/route.ts';
import { useView } from '../../lib/use-view.ts';
import { Prose } from '../../parts/prose.tsx';
import { Empty, Loaded, SearchMode } from '../../parts/states.tsx';

type Hit = Views['/api/memory']['memories'][number];

interface Props {
  ids: UserIds;
  query: string;
  version: string;
  onForget(session: string): void;
}

export function Hits({ ids, query, version, onForget }: Props): VNode {
  const view = useView('/api/memory', { ...ids, query }, { version });
  return (
    <Loaded view={view}>
      {({ mode, memories }) => {
        if (memories.length === 0) {
          return (
            <Empty icon="memory" title="Nothing found">
              Only finished sessions are searched, and ids are compared exactly.
            </Empty>
          );
        }
        const largest = Math.max(...memories.flatMap(({ why }) => Object.values(why.adds)));
        return (
          <>
            <p class="row muted">
              {counted(memories.length, 'hit')} for {ids.user}, best first
              <SearchMode mode={mode} />
            </p>
            {memories.map((hit, index) => (
              <article key={index} class="hit card">
                <div>
                  <p class="muted small">
                    <strong>{hit.author}</strong> · {dateTime(hit.timestamp)} ·{' '}
                    <a href={linkTo('sessions/timeline', { ...ids, session: hit.sessionId })}>
                      {hit.sessionId}
                    </a>
                  </p>
                  <Prose>{hit.text}</Prose>
                  <button type="button" class="small" onClick={() => onForget(hit.sessionId)}>
                    Forget the session…
                  </button>
                </div>
                <Why {...hit} largest={largest} />
              </article>
            ))}
          </>
        );
      }}
    </Loaded>
  );
}

/** The parts are added, and their sum is multiplied by the boosts. All bars of a search share one scale. */
function Why({ score, why: { words, adds, boosts }, largest }: Hit & { largest: number }): VNode {
  const parts = Object.entries(adds).filter(([, value]) => value !== 0);
  const factors = Object.entries(boosts).filter(([, value]) => value !== 1);
  return (
    <section class="why small" aria-label="Why it ranked">
      {parts.map(([name, value]) => (
        <p key={name}>
          <span class="muted">{name}</span>
          <span class="track" aria-hidden="true">
            <i class="first" style={{ width: `${(100 * value) / largest}%` }} />
          </span>
          <span class="numeric">+ {value.toFixed(2)}</span>
        </p>
      ))}
      {factors.map(([name, value]) => (
        <p key={name}>
          <span class="muted">{name}</span>
          <span class="numeric">× {value.toFixed(2)}</span>
        </p>
      ))}
      <p class="score">
        <strong>score</strong>
        <strong class="numeric">{score.toFixed(2)}</strong>
      </p>
      <div class="row">
        {words.map((word) => (
          <mark key={word}>{word}</mark>
        ))}
      </div>
    </section>
  );
}
