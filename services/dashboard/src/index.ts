export type { OidcSettings } from './http/oidc.ts';
export { createDashboard } from './http/server.ts';
