import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Comparison, Preset } from '../../../src/views/index.ts';
import { go, linkTo, type Params, submitted } from '../../lib/route.ts';
import { AppChoice } from '../../parts/app-choice.tsx';
import { Tabs } from '../../parts/tabs.tsx';
import { channelInWords } from './words.ts';

const PRESETS: [Preset, string][] = [
  ['today', 'Today'],
  ['7d', '7 days'],
  ['30d', '30 days'],
  ['90d', '90 days'],
  ['month', 'This month'],
  ['lastMonth', 'Last month'],
];

export const PeriodTabs = ({ filter: { from, to, period = '30d', ...scope } }: { filter: Params }): VNode => (
  <Tabs<string | undefined>
    label="Period"
    options={PRESETS}
    chosen={from || to ? undefined : period}
    linkOf={(period) => linkTo('reports', { ...scope, period })}
  />
);

interface Props {
  filter: Params;
  apps: string[];
  /** Missing while it loads. */
  comparison?: Comparison;
}

export function Filters({ filter, apps, comparison }: Props): VNode {
  const { app, channel, version } = filter;
  const { report, today, channels = [], versions = [] } = comparison ?? {};
  const { from = report?.from, to = report?.to } = filter;
  const change = (changes: Params): void => go('reports', { ...filter, ...changes });
  return (
    <form
      class="fields filters report-filters"
      aria-label="Filters"
      onSubmit={(event) => change({ ...submitted(event), period: undefined })}
    >
      <AppChoice
        apps={apps}
        chosen={app}
        onChoose={(app) => change({ app, channel: undefined, version: undefined })}
      />
      <Select
        label="Channel"
        all="All channels"
        chosen={channel}
        names={channels}
        inWords={channelInWords}
        onChoose={(channel) => change({ channel })}
      />
      <Select
        label="Version"
        all="All versions"
        chosen={version}
        names={versions}
        onChoose={(version) => change({ version })}
      />
      <DayField label="First day" name="from" day={from} max={today} />
      <DayField label="Last day" name="to" day={to} />
      <button type="submit">Show these days</button>
    </form>
  );
}

/** It follows `day` only when that changes, so that a refresh of the report does not undo what is being typed. */
function DayField({
  label,
  day = '',
  ...field
}: {
  label: string;
  name: string;
  day?: string;
  max?: string;
}): VNode {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current) input.current.value = day;
  }, [day]);
  return (
    <label>
      {label}
      <input ref={input} type="date" required {...field} />
    </label>
  );
}

interface SelectProps {
  label: string;
  /** The words for choosing none. */
  all: string;
  chosen?: string;
  names: string[];
  inWords?(name: string): string;
  onChoose(name: string): void;
}

const Select = ({ label, all, chosen = '', names, inWords = String, onChoose }: SelectProps): VNode => (
  <label>
    {label}
    <select value={chosen} onChange={({ currentTarget }) => onChoose(currentTarget.value)}>
      <option value="">{all}</option>
      {[...new Set([...names, chosen])].filter(Boolean).map((name) => (
        <option key={name} value={name}>
          {inWords(name)}
        </option>
      ))}
    </select>
  </label>
);
