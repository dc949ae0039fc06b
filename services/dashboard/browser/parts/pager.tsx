import type { VNode } from 'preact';
import { linkTo, type Params } from '../lib/route.ts';

interface Props {
  page: string;
  /** The page's parameters, with the `offset` or the `cursor` of the rows that are shown. */
  place: Params;
}

export function OffsetPager({
  page,
  place,
  total,
  perPage,
}: Props & { total: number; perPage: number }): VNode | null {
  const offset = Number(place.offset ?? 0);
  if (offset === 0 && total <= perPage) return null;
  const from = (first: number): string =>
    linkTo(page, { ...place, offset: first > 0 ? `${first}` : undefined });
  return (
    <div class="row spread">
      <span>{offset > 0 && <a href={from(offset - perPage)}>Previous page</a>}</span>
      {offset + perPage < total && <a href={from(offset + perPage)}>Next page</a>}
    </div>
  );
}

export const CursorPager = ({
  page,
  place: { cursor, ...filter },
  next,
}: Props & { next?: string | number }): VNode => (
  <div class="row spread">
    <span>{cursor && <a href={linkTo(page, filter)}>First page</a>}</span>
    {next && <a href={linkTo(page, { ...filter, cursor: `${next}` })}>Next page</a>}
  </div>
);
