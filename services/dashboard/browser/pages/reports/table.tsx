import type { Report } from '@recado/contracts';
import type { VNode } from 'preact';
import { saveFile } from '../../lib/api.ts';
import { type Cell, toCsv } from '../../lib/csv.ts';
import type { Params } from '../../lib/route.ts';
import { Icon } from '../../parts/icon.tsx';
import { type Measure, type Shown, sessionsLink, written } from './measures.ts';

export interface Column<Row> extends Measure<Row> {
  /** The period before has a column beside this one. */
  isCompared?: boolean;
  /** The page has no room for it. */
  isOnlyInCsv?: boolean;
}

export interface Table<Row> {
  title: string;
  about: string;
  /** The heading of the first column. */
  named: string;
  rowsOf(report: Report): Record<string, Row>;
  nameInWords?(name: string): string;
  /** How a row narrows its figures' sessions, by default as their `name`. Undefined if it has no sessions. */
  within?(name: string): Params | undefined;
  /** The rows are sorted by this, the largest first. */
  rank?(row: Row): number;
  columns: Column<Row>[];
}

const CSV_UNITS = { count: '', cost: '', ms: ' (ms)', share: ' (%)' };

/** A table's CSV has the names that the API has, and every number in full. */
export function ReportTable<Row>({ table, ...shown }: Shown & { table: Table<Row> }): VNode {
  const { title, about, named, rowsOf, nameInWords = String, within = (name) => ({ name }), rank } = table;
  const { report, before, scope } = shown;
  const now = new Map(Object.entries(rowsOf(report)).sort(([, a], [, b]) => (rank ? rank(b) - rank(a) : 0)));
  const isCompared = before && table.columns.some((column) => column.isCompared);
  const then = new Map(isCompared ? Object.entries(rowsOf(before)) : []);
  const columns = table.columns.flatMap((column) => {
    const own = { ...column, rows: now, isBefore: false };
    return column.isCompared && before ? [own, { ...column, rows: then, isBefore: true }] : own;
  });
  type ShownColumn = (typeof columns)[number];
  const valueIn = ({ rows, of }: ShownColumn, name: string): number | undefined => {
    const row = rows.get(name);
    return row === undefined ? undefined : of(row);
  };
  const names = [...new Set([...now.keys(), ...then.keys()])];
  const isEmpty = !names.some((name) => columns.some((column) => valueIn(column, name)));
  const onPage = columns.filter(({ isOnlyInCsv }) => !isOnlyInCsv);

  function download(): void {
    const heads = columns.map(
      ({ label, unit, isBefore }) => `${label}${isBefore ? ' before' : ''}${CSV_UNITS[unit]}`,
    );
    const cellsOf = (name: string): Cell[] =>
      columns.map((column) => {
        const value = valueIn(column, name);
        return value && column.unit === 'share' ? Math.round(1_000 * value) / 10 : value;
      });
    const csv = toCsv([[named, ...heads], ...names.map((name) => [name, ...cellsOf(name)])]);
    const parts = [
      scope.app,
      scope.channel,
      scope.version && `v${scope.version}`,
      title.toLowerCase(),
      report.from,
      report.to,
    ];
    saveFile(
      new Blob([csv], { type: 'text/csv' }),
      `${parts.filter(Boolean).join('_').replaceAll(' ', '-')}.csv`,
    );
  }

  function cell(column: ShownColumn, name: string): VNode {
    const { label, unit, figure, isBefore } = column;
    const value = valueIn(column, name);
    const narrowed = within(name);
    const days = isBefore && { from: before?.from, to: before?.to };
    return (
      <td key={label + isBefore} class={isBefore ? 'numeric muted' : 'numeric'}>
        {value && figure && narrowed ? (
          <a href={sessionsLink(shown, figure, { ...narrowed, ...days })}>{written(value, unit)}</a>
        ) : (
          written(value, unit)
        )}
      </td>
    );
  }

  return (
    <section class="card flush report-table" aria-label={title}>
      <header>
        <div>
          <h2>{title}</h2>
          <p class="muted small">{isEmpty ? 'None in this period.' : about}</p>
        </div>
        {!isEmpty && (
          <button type="button" class="small" aria-label={`Download ${title} as CSV`} onClick={download}>
            <Icon name="download" /> CSV
          </button>
        )}
      </header>
      {!isEmpty && (
        <div class="scrolling">
          <table aria-label={title}>
            <thead>
              <tr>
                <th scope="col">{named}</th>
                {onPage.map(({ label, isBefore }) => (
                  <th
                    key={label + isBefore}
                    scope="col"
                    class="numeric"
                    aria-label={isBefore ? `${label} before` : undefined}
                  >
                    {isBefore ? 'Before' : label}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {names.map((name) => (
                <tr key={name}>
                  <th scope="row">{nameInWords(name)}</th>
                  {onPage.map((column) => cell(column, name))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </section>
  );
}
