import type { Views } from '../../src/views/index.ts';
import { type Params, queryString } from './route.ts';
import { refusalInWords } from './words.ts';

/** Fires when a request is refused because the operator has not signed in. */
export const refusals = new EventTarget();

/** The address of one of the dashboard's paths. The dashboard may be under DASHBOARD_PATH, as this script then is. */
export const urlOf = (path: string): string => new URL(`.${path}`, import.meta.url).href;

async function request(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(urlOf(path), init).catch(() => {
    throw new Error('The dashboard cannot be reached.');
  });
  if (response.ok) return response;
  const problem: { detail?: string } = await response.json().catch(() => ({}));
  const detail = problem.detail ?? `The dashboard answered with status ${response.status}.`;
  if (response.status === 401) refusals.dispatchEvent(new Event('refused'));
  throw new Error(refusalInWords(detail));
}

export async function get<Path extends keyof Views>(path: Path, params: Params = {}): Promise<Views[Path]> {
  return (await request(path + queryString(params))).json();
}

export async function post<Answer = unknown>(path: string, body: object = {}): Promise<Answer> {
  const headers = { 'content-type': 'application/json' };
  return (await request(path, { method: 'POST', headers, body: JSON.stringify(body) })).json();
}

export const signOut = (): unknown => post('/api/sign-out').finally(() => location.reload());

/** Sends a file's bytes as they are. */
export async function putFile<Answer>(path: string, params: Params, body: Blob): Promise<Answer> {
  const headers = { 'content-type': 'application/octet-stream' };
  return (await request(path + queryString(params), { method: 'PUT', headers, body })).json();
}

/** Saves an answer byte for byte. It is fetched first, so that a refusal is shown and not saved. */
export async function download(path: string, params: Params, name: string): Promise<void> {
  saveFile(await (await request(path + queryString(params))).blob(), name);
}

export function saveFile(content: Blob, name: string): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** `crypto.randomUUID` is missing from a page that is served over plain HTTP to another machine. */
export const randomId = (): string =>
  [...crypto.getRandomValues(new Uint8Array(6))].map((byte) => byte.toString(16).padStart(2, '0')).join('');
