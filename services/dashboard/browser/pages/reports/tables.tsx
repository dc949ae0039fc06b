// What each table of the Reports page has.
import type { FigureName, Figures, ModelFigures } from '@recado/contracts';
import type { VNode } from 'preact';
import { dayOfWeek } from '../../lib/format.ts';
import { channelInWords, errorInWords } from '../../lib/words.ts';
import { knownCost, MEASURES, type Shown, share } from './measures.ts';
import { type Column, ReportTable, type Table } from './table.tsx';
import { approvalInWords, deliveryInWords, feedbackInWords, purposeInWords } from './words.ts';

const inCsv = (
  label: string,
  of: Column<Figures>['of'],
  unit: 'count' | 'ms' = 'count',
): Column<Figures> => ({ label, of, unit, isOnlyInCsv: true });

const MAIN_FIGURES: Column<Figures>[] = [
  MEASURES.messages,
  inCsv('Ended', (row) => row.ended),
  inCsv('Ended with no person and no failure', (row) => row.resolved),
  { ...MEASURES.resolved, label: 'Agent alone' },
  { ...MEASURES.handoffs, label: 'Hand-offs' },
  { label: 'Answered by a person', of: (row) => row.handoffWait.count, unit: 'count', figure: 'handoffWait' },
  { ...MEASURES.handoffWait, label: 'Median wait' },
  inCsv('p95 wait', (row) => row.handoffWait.p95Ms, 'ms'),
  { ...MEASURES.firstReply, label: 'Median first reply' },
  inCsv('p95 first reply', (row) => row.firstReply.p95Ms, 'ms'),
  MEASURES.failed,
  inCsv('Thumbs up', (row) => row.feedback.up),
  inCsv('Thumbs down', (row) => row.feedback.down),
  inCsv('Tokens in', (row) => row.inputTokens),
  inCsv('Tokens out', (row) => row.outputTokens),
  MEASURES.cost,
  inCsv('Unpriced calls', (row) => row.unpricedCalls),
];

const COMPARED_FIGURES = [{ ...MEASURES.conversations, isCompared: true }, ...MAIN_FIGURES];

const CHANNELS: Table<Figures> = {
  title: 'Channels',
  about: 'The cost of summaries, profiles, voice notes and search belongs to no channel.',
  named: 'Channel',
  rowsOf: ({ channels }) => channels,
  nameInWords: channelInWords,
  within: (channel) => ({ channel }),
  rank: ({ conversations }) => conversations,
  columns: COMPARED_FIGURES,
};

const VERSIONS: Table<Figures> = {
  title: 'Versions',
  about: "By the version of the app's settings.",
  named: 'Version',
  rowsOf: ({ versions }) => versions,
  within: (version) => ({ version }),
  columns: COMPARED_FIGURES,
};

const DAYS: Table<Figures> = {
  title: 'Days',
  about: 'A conversation counts on the day when it began. The latest is first.',
  named: 'Day',
  rowsOf: ({ days }) => Object.fromEntries(days.toReversed().map((day) => [day.date, day])),
  nameInWords: dayOfWeek,
  within: (day) => ({ from: day, to: day }),
  columns: [MEASURES.conversations, ...MAIN_FIGURES],
};

const countOf = (label: string, figure: FigureName): Column<number>[] => [
  { label, of: (count) => count, unit: 'count', figure, isCompared: true },
];

const FAILURES: Table<number> = {
  title: 'Failures by cause',
  about: 'One that a retry mended still counts.',
  named: 'Cause',
  rowsOf: ({ failures }) => failures,
  nameInWords: errorInWords,
  rank: (count) => count,
  columns: countOf('Failures', 'failures'),
};

const TOOLS: Table<Figures['tools'][string]> = {
  title: 'Tools',
  about: 'What the agent looked up or did.',
  named: 'Tool',
  rowsOf: ({ tools }) => tools,
  rank: ({ calls }) => calls,
  columns: [
    { label: 'Calls', of: ({ calls }) => calls, unit: 'count', figure: 'tools', isCompared: true },
    { label: 'Errors', of: ({ errors }) => errors, unit: 'count', figure: 'toolErrors' },
    { label: 'Error rate', of: ({ errors, calls }) => share(errors, calls), unit: 'share' },
    { label: 'Mean time', of: ({ averageMs }) => averageMs, unit: 'ms' },
  ],
};

const APPROVALS: Table<number> = {
  title: 'Approvals',
  about: "Actions that needed a person's yes.",
  named: 'State',
  rowsOf: ({ approvals }) => approvals,
  nameInWords: approvalInWords,
  columns: countOf('Approvals', 'approvals'),
};

const DELIVERIES: Table<number> = {
  title: 'Deliveries',
  about: 'Sent includes delivered and read.',
  named: 'State',
  rowsOf: ({ deliveries }) => deliveries,
  nameInWords: deliveryInWords,
  columns: countOf('Messages', 'deliveries'),
};

const FEEDBACK: Table<number> = {
  title: 'Feedback',
  about: "Users' latest rating of each reply.",
  named: 'Rating',
  rowsOf: ({ feedback }) => feedback,
  nameInWords: feedbackInWords,
  columns: countOf('Replies', 'feedback'),
};

const SPENDING: Column<ModelFigures>[] = [
  { label: 'Calls', of: ({ calls }) => calls, unit: 'count', figure: 'models' },
  { label: 'Unpriced calls', of: ({ unpricedCalls }) => unpricedCalls, unit: 'count', figure: 'unpriced' },
  { label: 'Tokens in', of: ({ inputTokens }) => inputTokens, unit: 'count' },
  { label: 'Of them cached', of: ({ cachedTokens }) => cachedTokens, unit: 'count' },
  { label: 'Tokens out', of: ({ outputTokens }) => outputTokens, unit: 'count' },
  { label: 'Cost', of: knownCost, unit: 'cost', isCompared: true },
];

const MODELS: Table<ModelFigures> = {
  title: 'Cost by model',
  about:
    "Every call of any kind, in the currency of the app's prices. Only calls that answered a user lead to sessions.",
  named: 'Model',
  rowsOf: ({ models }) => models,
  rank: ({ cost }) => cost,
  columns: SPENDING,
};

const PURPOSES: Table<ModelFigures> = {
  title: 'Cost by purpose',
  about: 'What the models were called for.',
  named: 'Purpose',
  rowsOf: ({ purposes }) => purposes,
  nameInWords: purposeInWords,
  within: (purpose) => (purpose === 'turn' ? {} : undefined),
  rank: ({ cost }) => cost,
  columns: SPENDING,
};

export const Tables = (shown: Shown): VNode => (
  <>
    <ReportTable table={CHANNELS} {...shown} />
    <div class="pairs">
      <ReportTable table={FAILURES} {...shown} />
      <ReportTable table={TOOLS} {...shown} />
    </div>
    <div class="triples">
      <ReportTable table={DELIVERIES} {...shown} />
      <ReportTable table={APPROVALS} {...shown} />
      <ReportTable table={FEEDBACK} {...shown} />
    </div>
    <ReportTable table={MODELS} {...shown} />
    <ReportTable table={PURPOSES} {...shown} />
    <ReportTable table={VERSIONS} {...shown} />
    <ReportTable table={DAYS} {...shown} />
  </>
);
