import type { VNode } from 'preact';
import { counted } from '../../lib/format.ts';
import { linkTo, type Params } from '../../lib/route.ts';
import { useView } from '../../lib/use-view.ts';
import { Prose } from '../../parts/prose.tsx';
import { Loaded, Notice, SearchMode } from '../../parts/states.tsx';

/** What `faq_lookup` would give the model for the question that is being tried. */
export function Passages({ place, version }: { place: Params; version: number }): VNode {
  const view = useView('/api/knowledge/search', { app: place.app, query: place.query }, { version });
  return (
    <section class="stack" aria-label="What the agent would find">
      <Loaded view={view}>
        {({ mode, results }) =>
          results.length === 0 ? (
            <Notice tone="warn">
              The agent would find nothing. A document that was just saved takes a moment to be found.
            </Notice>
          ) : (
            <div class="card stack">
              <p class="row muted">
                The agent would find {counted(results.length, 'passage')}, best first
                <SearchMode mode={mode} />
              </p>
              {results.map(({ docId, text }, index) => (
                <article key={index} class="passage">
                  <a href={linkTo('knowledge', { ...place, doc: docId })}>{docId}</a>
                  <Prose>{text}</Prose>
                </article>
              ))}
            </div>
          )
        }
      </Loaded>
    </section>
  );
}
