import type { VNode } from 'preact';
import { linkTo, type Params } from '../lib/route.ts';

interface Props {
  page: string;
  /** The page's parameters, with the `offset` of the first row shown. */
  place: Params;
  total: number;
  perPage: number;
}

export function Pager({ page, place, total, perPage }: Props): VNode | null {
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
