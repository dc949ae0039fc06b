import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { dayOfMonth, dayOfWeek } from '../../lib/format.ts';
import { MEASURES, type Measure, type Shown, sessionsLink, written } from './measures.ts';
import { drawPlot } from './plot.ts';

const CHARTED: Measure[] = [MEASURES.conversations, MEASURES.handoffs, MEASURES.firstReply, MEASURES.cost];

type Props = Shown & { today: string };

export const Charts = (props: Props): VNode => (
  <div class="pairs">
    {CHARTED.map((measure) => (
      <Chart key={measure.label} measure={measure} {...props} />
    ))}
  </div>
);

/** A chart is for the eye and the pointer. The table of days has the same figures and links. */
function Chart({ measure, today, ...shown }: Props & { measure: Measure }): VNode {
  const { label, of, unit, figure } = measure;
  const { days } = shown.report;
  const daysBefore = shown.before?.days;
  const box = useRef<HTMLDivElement>(null);
  const [pointed, setPointed] = useState<number>();

  useEffect(
    () =>
      drawPlot(box.current as HTMLElement, {
        values: days.map(of),
        before: daysBefore?.map(of) ?? [],
        unfinished: days.findIndex(({ date }) => date === today),
        dayLabel: (index) => (days[index] ? dayOfMonth(days[index].date) : ''),
        unit,
        onPoint: setPointed,
      }),
    [days, daysBefore, today],
  );

  const day = days[pointed ?? -1];
  const dayBefore = daysBefore?.[pointed ?? -1];
  const href =
    day && figure && of(day) ? sessionsLink(shown, figure, { from: day.date, to: day.date }) : undefined;
  return (
    <section class="card" aria-label={`${label}, by day`}>
      <h2>{label}</h2>
      <ul class="legend" aria-hidden="true">
        <li>
          <i class="key bar" /> {day ? dayOfWeek(day.date) : 'By day'}{' '}
          {day && <strong>{written(of(day), unit)}</strong>}
        </li>
        {daysBefore && (!day || dayBefore) && (
          <li>
            <i class="key dashed" /> {dayBefore ? dayOfWeek(dayBefore.date) : 'The period before'}{' '}
            {dayBefore && <strong>{written(of(dayBefore), unit)}</strong>}
          </li>
        )}
      </ul>
      <div
        ref={box}
        class={href ? 'plot linked' : 'plot'}
        role="img"
        aria-label={`A chart of ${label.toLowerCase()}. The table "Days" has its figures.`}
        onPointerUp={({ pointerType, button }) =>
          href && pointerType === 'mouse' && button === 0 && location.assign(href)
        }
      />
    </section>
  );
}
