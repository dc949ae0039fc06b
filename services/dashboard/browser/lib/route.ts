// A page's whole state is in the URL's fragment, so that any view can be bookmarked or shared.
import { useEffect, useState } from 'preact/hooks';

export type Params = Record<string, string | undefined>;

export interface PageProps {
  params: Params;
}

export function queryString(params: Params): string {
  const given = Object.entries(params).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return given.length === 0 ? '' : `?${new URLSearchParams(given)}`;
}

export const linkTo = (page: string, params: Params = {}): string => `#/${page}${queryString(params)}`;

export const go = (page: string, params?: Params): void => location.assign(linkTo(page, params));

export function useRoute(): PageProps & { page: string } {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return parseRoute(hash);
}

export function parseRoute(hash: string): PageProps & { page: string } {
  const [, page = '', search] = /^#\/([^?]*)(.*)$/.exec(hash) ?? [];
  return { page, params: Object.fromEntries(new URLSearchParams(search)) };
}

/** The fields of a form that is being submitted, which the page handles itself. */
export function submitted(event: SubmitEvent): Params {
  event.preventDefault();
  return Object.fromEntries(new FormData(event.currentTarget as HTMLFormElement)) as Params;
}
