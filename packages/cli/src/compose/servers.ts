import type { ServiceName } from '@recado/contracts';
import type { Checks, Database, Resources } from '@recado/platform';

/** What the services run on. Only the two modules that make one of these know which way Recado is running. */
export interface Servers extends Pick<Resources, 'transport' | 'queues' | 'alone'> {
  database(service: ServiceName): Database;
  /** Unless it is embedded. */
  urlOf?(service: ServiceName): string | undefined;
  /** For the servers behind the bus and the queues. */
  checks: Checks;
}

export const upperCase = (service: ServiceName): Uppercase<ServiceName> =>
  service.toUpperCase() as Uppercase<ServiceName>;
