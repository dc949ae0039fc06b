export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

export const percentile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN;

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export const spread = (values: number[]): string =>
  `${median(values).toFixed(1)} (${Math.min(...values).toFixed(1)} to ${Math.max(...values).toFixed(1)})`;

export const ratio = (values: number[], base: number[]): string => (median(values) / median(base)).toFixed(2);

/** Prints a Markdown table, whose first row is its heading. */
export function printTable([heading = [], ...rows]: string[][]): void {
  const widths = heading.map((title, at) =>
    Math.max(title.length, ...rows.map((row) => row[at]?.length ?? 0)),
  );
  const line = (row: string[]): string =>
    `| ${widths.map((width, at) => (row[at] ?? '').padEnd(width)).join(' | ')} |`;
  console.log(`\n${[heading, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n')}\n`);
}

/** Measures each subject once a round. The order rotates, so that drift in the machine's speed favours none. */
export async function alternate<Subject, Figure>(
  subjects: Subject[],
  rounds: number,
  measure: (subject: Subject, round: number) => Promise<Figure>,
): Promise<Figure[][]> {
  const figures = subjects.map((): Figure[] => []);
  for (let round = 0; round < rounds; round++) {
    for (let place = 0; place < subjects.length; place++) {
      const index = (round + place) % subjects.length;
      figures[index]?.push(await measure(subjects[index] as Subject, round));
    }
  }
  return figures;
}

/** By how many percent each round exceeds the same round of `base`: the mean, and its standard error. */
export function added(rounds: number[], base: number[]): { mean: number; error: number } {
  const shares = rounds.map((figure, round) => 100 * (figure / (base[round] ?? 0) - 1));
  const mean = sum(shares) / shares.length;
  const variance = sum(shares.map((one) => (one - mean) ** 2)) / (shares.length - 1);
  return { mean, error: Math.sqrt(variance / shares.length) };
}
