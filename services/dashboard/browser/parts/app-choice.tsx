// Controls that choose among the apps, of which there may be thousands.
import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { number } from '../lib/format.ts';
import { Select, Suggestions } from './fields.tsx';

/** More apps than this are searched, and not listed. */
const MAX_LISTED = 30;

const matching = (apps: string[], text: string): string[] =>
  apps.filter((name) => name.toLowerCase().includes(text.trim().toLowerCase()));

interface OneProps {
  apps: string[];
  chosen?: string;
  isInline?: boolean;
  onChoose(app: string): void;
}

export function AppChoice({ apps, chosen = '', isInline, onChoose }: OneProps): VNode {
  const id = useId();
  const [typed, setTyped] = useState<string>();
  if (apps.length <= MAX_LISTED)
    return <Select label="App" options={apps} chosen={chosen} isInline={isInline} onChoose={onChoose} />;
  return (
    <label class={isInline ? 'inline' : undefined}>
      App
      <input
        list={id}
        value={typed ?? chosen}
        autocomplete="off"
        onFocus={({ currentTarget }) => currentTarget.select()}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        onChange={({ currentTarget: { value } }) => apps.includes(value) && onChoose(value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter') return;
          // Enter chooses the app, and must not also submit a form around it.
          event.preventDefault();
          event.currentTarget.blur();
        }}
        onBlur={() => setTyped(undefined)}
      />
      <Suggestions id={id} values={matching(apps, typed ?? '').slice(0, MAX_LISTED)} />
    </label>
  );
}

/** A form's boxes `app`. Those that are ticked are always shown. */
export function AppBoxes({ apps, initial }: { apps: string[]; initial: string[] }): VNode {
  const [ticked, setTicked] = useState(initial);
  const [typed, setTyped] = useState('');
  const found = matching(apps, typed);
  const offered = found.slice(0, MAX_LISTED);
  const toggle = (app: string): void =>
    setTicked(ticked.includes(app) ? ticked.filter((name) => name !== app) : [...ticked, app]);
  return (
    <div class="stack">
      {apps.length > MAX_LISTED && (
        <input
          type="search"
          aria-label="Find an app"
          placeholder={`Find among ${number(apps.length)} apps`}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
        />
      )}
      <div class="row">
        {[...ticked.filter((name) => !offered.includes(name)), ...offered].map((app) => (
          <label key={app} class="inline">
            <input
              type="checkbox"
              name="app"
              value={app}
              checked={ticked.includes(app)}
              onChange={() => toggle(app)}
            />
            {app}
          </label>
        ))}
        {found.length > MAX_LISTED && <span class="muted">and {number(found.length - MAX_LISTED)} more</span>}
      </div>
    </div>
  );
}
