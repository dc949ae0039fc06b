import { RecadoError } from './error.ts';
import type { SessionAddress, UserAddress } from './types.ts';

/** Encodes an id for a path. "", "." and ".." are refused, since a URL would drop them and reach another route. */
export function segment(id: string): string {
  if (typeof id === 'string' && !/^\.{0,2}$/.test(id)) return encodeURIComponent(id);
  throw new RecadoError(`${JSON.stringify(id)} cannot be an id.`, 400, 'invalid-request');
}

export const appPath = (app: string): string => `/v1/apps/${segment(app)}`;

export const userPath = ({ app, user }: UserAddress): string => `${appPath(app)}/users/${segment(user)}`;

export const sessionPath = (of: SessionAddress): string => `${userPath(of)}/sessions/${segment(of.session)}`;

export const outreachPath = (app: string, id: string): string => `${appPath(app)}/outreach/${segment(id)}`;

/** Adds the fields that are set as the path's query. */
export function withQuery(path: string, fields: object): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(fields))
    if (value !== undefined) query.set(name, value instanceof Date ? value.toISOString() : String(value));
  return `${path}?${query}`;
}
