import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { dateTime } from '../../lib/format.ts';
import { Badge } from '../../parts/states.tsx';
import { Difference } from './difference.tsx';
import type { Details } from './editor.tsx';

/** Comparing long texts takes time, so older versions are shown on request. */
const AT_A_TIME = 10;

interface Props {
  details: Details;
  onPublish(version: number): void;
}

export function Versions({
  details: { versions, templates, version: live, trial },
  onPublish,
}: Props): VNode {
  const [count, setCount] = useState(AT_A_TIME);

  function publish(version: number): void {
    const ending = trial ? ' The trial ends.' : '';
    if (confirm(`Give version ${version} to all users, with the secrets that it had?${ending}`))
      onPublish(version);
  }

  return (
    <>
      {versions.slice(0, count).map((shown, at) => {
        const { version, by } = shown;
        const earlier = versions[at + 1];
        return (
          <article key={version} class="card stack" aria-label={`Version ${version}`}>
            <header class="row spread">
              <div class="row">
                <h2>Version {version}</h2>
                {version === live && <Badge tone="good">Live</Badge>}
                {version === trial?.version && <Badge tone="warn">On trial</Badge>}
                <span class="muted">
                  <bdi>{by}</bdi>, {dateTime(shown.at)}
                </span>
              </div>
              {version !== live && version !== trial?.version && (
                <button type="button" onClick={() => publish(version)}>
                  {version < live ? 'Roll back to this' : 'Publish this'}
                </button>
              )}
            </header>
            {earlier && earlier.version !== version - 1 && (
              <p class="muted">Compared with version {earlier.version}:</p>
            )}
            {earlier ? (
              <Difference versions={[shown, earlier]} templates={templates} />
            ) : (
              <details>
                <summary>Its settings</summary>
                <Difference
                  versions={[shown, { ...shown, settings: {}, secrets: [] }]}
                  templates={templates}
                />
              </details>
            )}
          </article>
        );
      })}
      {count < versions.length && (
        <div class="row">
          <button type="button" onClick={() => setCount(count + AT_A_TIME)}>
            Show older versions
          </button>
        </div>
      )}
    </>
  );
}
