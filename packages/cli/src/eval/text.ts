// The report for a terminal. It leaves out the turns that were the same.
import { styleText } from 'node:util';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { counted, printable } from '../terminal/text.ts';
import {
  callText,
  endingText,
  leftOutLines,
  markedReply,
  type Report,
  remarksOn,
  SIDES,
  type SideName,
  type TurnReport,
  turnLabel,
  UNMATCHED,
  usageText,
  VERDICTS,
  verdictsIn,
} from './report.ts';

const MIN_COLUMNS = 80;
const GUTTER = ' │ ';
const COLOURS = { failed: 'red', different_calls: 'red', same_calls: 'yellow', same: 'green' } as const;

/** In a narrow terminal or a pipe, the two sides are printed one after the other, and lines are not wrapped. */
export function renderText(report: Report, columns = 0): string {
  const { turns, verdicts, usage } = report;
  if (turns.length === 0) return lines(['No turn was played.', ...leftOutLines(report).map(plain)]);
  const counts = verdictsIn(report).map((verdict) =>
    styleText(COLOURS[verdict], `${VERDICTS[verdict]}: ${verdicts[verdict]}`),
  );
  return lines([
    ...turns.filter(({ verdict }) => verdict !== 'same').flatMap((turn) => turnLines(turn, columns)),
    `Played ${counted(turns.length, 'turn')}.`,
    ...counts.map(indented),
    `Recorded: ${usageText(usage.recorded)}`,
    `Played:   ${usageText(usage.played)}`,
    ...leftOutLines(report).map(plain),
  ]);
}

const lines = (texts: string[]): string => `${texts.join('\n')}\n`;
const plain = (text: string): string => printable(text).replaceAll('\t', ' ');
const indented = (text: string): string => text.replace(/^/gm, '  ');

/** What the user wrote, and then the end of the wait if the turn follows one. */
const inputText = ({ asked, input }: TurnReport): string => (asked ? `${asked}\n${input}` : input);

function turnLines(turn: TurnReport, columns: number): string[] {
  const [recorded = [], played = []] = SIDES.map((name) => sideLines(turn, name));
  const body = columns < MIN_COLUMNS ? [...recorded, ...played] : sideBySide(recorded, played, columns - 2);
  return [
    `${styleText('bold', plain(turnLabel(turn)))}: ${styleText(COLOURS[turn.verdict], VERDICTS[turn.verdict])}`,
    ...[inputText(turn).replace(/^/gm, '> '), ...remarksOn(turn)].map(plain).concat(body).map(indented),
    '',
  ];
}

function sideLines(turn: TurnReport, name: SideName): string[] {
  const side = turn[name];
  const calls = side.calls.map((call) =>
    call.unmatched
      ? styleText('red', plain(`${name === 'played' ? '+' : '-'} ${callText(call)} (${UNMATCHED[name]})`))
      : plain(`→ ${callText(call)}`),
  );
  const reply = markedReply(turn, name, (words) => ({ words })).map((stretch) =>
    typeof stretch === 'string'
      ? plain(stretch)
      : styleText(name === 'played' ? 'green' : 'red', plain(stretch.words)),
  );
  const rest = [reply.join(''), endingText(side) && plain(`(${endingText(side)})`)].filter(Boolean);
  return [
    styleText('dim', plain(`${name}: ${usageText(side.usage, side.models)}`)),
    ...[...calls, ...rest].map(indented),
  ];
}

function sideBySide(left: string[], right: string[], columns: number): string[] {
  const width = Math.floor((columns - GUTTER.length) / 2);
  const [lefts = [], rights = []] = [left, right].map((side) =>
    wrapAnsi(side.map((text) => text.replace(/^ {2}/gm, '')).join('\n'), width, { hard: true }).split('\n'),
  );
  return Array.from({ length: Math.max(lefts.length, rights.length) }, (_, row) => {
    const text = lefts[row] ?? '';
    return text + ' '.repeat(Math.max(0, width - stringWidth(text))) + GUTTER + (rights[row] ?? '');
  });
}
