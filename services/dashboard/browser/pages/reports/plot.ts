// Draws one figure by day with uPlot: bars for the period, and a dashed line for the period before.
import UPlot from 'uplot';
import { type Unit, written } from './measures.ts';

type Values = (number | undefined)[];

interface Plotted {
  values: Values;
  before: Values;
  /** The index of a day that is not over, whose bar is paler. */
  unfinished: number;
  dayLabel(index: number): string;
  unit: Unit;
  /** Called with the index of the day under the pointer, or with none when it leaves. */
  onPoint(index: number | undefined): void;
}

const HEIGHT = 160;
const FONT = '11px system-ui, sans-serif';
const DAY_STEPS = [1, 2, 3, 7, 14, 28, 56, 91, 182];
const stepsFrom = (least: number, powers: number): number[] =>
  Array.from({ length: powers }, (_, power) =>
    [1, 2, 5].map((step) => Number(`${step}e${least + power}`)),
  ).flat();
const STEPS: Record<Unit, number[]> = {
  count: stepsFrom(0, 10),
  cost: stepsFrom(-9, 20),
  share: stepsFrom(-2, 2),
  ms: [
    ...stepsFrom(0, 4),
    ...[10, 20, 30, 60, 120, 300, 600, 1_800, 3_600, 21_600, 86_400].map((s) => 1_000 * s),
  ],
};

/** The plot follows its box's width and the system's light or dark. Gives the function that removes it. */
export function drawPlot(box: HTMLElement, plotted: Plotted): () => void {
  const { values, before, unfinished, dayLabel, unit, onPoint } = plotted;
  // A canvas cannot read CSS variables, so the box resolves each.
  const colour = (value: string) => (): string => {
    box.style.color = value;
    return getComputedStyle(box).color;
  };
  const accent = (share: string): (() => string) =>
    colour(`color-mix(in srgb, var(--accent) ${share}, var(--card))`);
  const bars = {
    paths: UPlot.paths.bars?.({ size: [0.7, 40], radius: 0.15 }),
    width: 0,
    points: { show: false },
  };
  const axis = { stroke: colour('var(--muted)'), font: FONT, ticks: { show: false } };

  const options: UPlot.Options = {
    width: box.clientWidth,
    height: HEIGHT,
    padding: [8, 12, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
    scales: {
      x: { time: false, range: [-0.5, values.length - 0.5] },
      y: { range: (_plot, _min, max) => [0, 1.05 * max || 1] },
    },
    axes: [
      {
        ...axis,
        grid: { show: false },
        size: 26,
        space: 56,
        incrs: DAY_STEPS,
        values: (_plot, days) => days.map(dayLabel),
      },
      {
        ...axis,
        grid: { stroke: colour('var(--line)'), width: 1 },
        size: 56,
        space: 28,
        incrs: STEPS[unit],
        values: (_plot, steps) => steps.map((step) => (step === 0 ? '0' : written(step, unit))),
      },
    ],
    series: [
      {},
      { ...bars, fill: accent('62%') },
      { ...bars, fill: accent('25%') },
      { stroke: colour('var(--text)'), width: 1.25, dash: [4, 4], points: { show: false } },
    ],
    hooks: { setCursor: [({ cursor }) => onPoint(cursor.idx ?? undefined)] },
  };
  const series = (from: Values, has: (index: number) => boolean): (number | null)[] =>
    values.map((_, index) => (has(index) ? (from[index] ?? null) : null));
  const plot = new UPlot(
    options,
    [
      [...values.keys()],
      series(values, (index) => index !== unfinished),
      series(values, (index) => index === unfinished),
      series(before, () => true),
    ],
    box,
  );

  const resizing = new ResizeObserver(() => plot.setSize({ width: box.clientWidth, height: HEIGHT }));
  resizing.observe(box);
  const scheme = matchMedia('(prefers-color-scheme: dark)');
  const removal = new AbortController();
  scheme.addEventListener('change', () => plot.redraw(), { signal: removal.signal });
  return () => {
    removal.abort();
    resizing.disconnect();
    plot.destroy();
  };
}
