// The Postgres and MySQL that all test files share. `global-setup.ts` starts them and leaves word here.
import type { Programs } from '@recado/infra';

export interface SharedServers {
  programs: Programs;
  postgres: number;
  mysql: number;
}

export const SHARED_SERVERS = 'RECADO_TEST_SERVERS';

export const hasServers: boolean = process.env[SHARED_SERVERS] !== undefined;

export const sharedServers = (): SharedServers => JSON.parse(process.env[SHARED_SERVERS] ?? '');
