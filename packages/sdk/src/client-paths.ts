import { RecadoError, type SessionAddress, type UserAddress } from './client-api.ts';

/** Encodes an id for a path. "", "." and ".." are refused, since a URL would drop them and reach another route. */
export function segment(id: string): string {
  if (typeof id === 'string' && !/^\.{0,2}$/.test(id)) return encodeURIComponent(id);
  throw new RecadoError(`${JSON.stringify(id)} cannot be an id.`, 400, 'invalid-request');
}

export const appPath = (app: string): string => `/v1/apps/${segment(app)}`;

export const userPath = ({ app, user }: UserAddress): string => `${appPath(app)}/users/${segment(user)}`;

export const sessionPath = (of: SessionAddress): string => `${userPath(of)}/sessions/${segment(of.session)}`;
