import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Comparison, Preset } from '../../../src/views/index.ts';
import { go, linkTo, type Params, submitted } from '../../lib/route.ts';
import { channelInWords } from '../../lib/words.ts';
import { AppChoice } from '../../parts/app-choice.tsx';
import { Select } from '../../parts/fields.tsx';
import { Tabs } from '../../parts/tabs.tsx';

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
        chosen={channel}
        options={[
          ['', 'All channels'],
          ...channels.map((name): [string, string] => [name, channelInWords(name)]),
        ]}
        onChoose={(channel) => change({ channel })}
      />
      <Select
        label="Version"
        chosen={version}
        options={[['', 'All versions'], ...versions]}
        onChoose={(version) => change({ version })}
      />
      <DayField label="First day" name="from" day={from} max={today} />
      <DayField label="Last day" name="to" day={to} />
      <button type="submit">Show these days</button>
    </form>
  );
}

type DayProps = { label: string; name: string; day?: string; max?: string };

/** The field follows `day` only when that changes, so that a refresh of the report does not undo what is being typed. */
function DayField({ label, day = '', ...field }: DayProps): VNode {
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
