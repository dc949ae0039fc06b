import type { FactData, FactName, Measurement } from '@recado/contracts';
import type { Sql } from '../database/sql.ts';

/** A transaction that can publish facts and measurements. They are sent if it commits, and only then. */
export interface Transaction extends Sql {
  publish<Name extends FactName>(type: Name, data: FactData<Name>): Promise<void>;
  measure(...measurements: Measurement[]): void;
  afterCommit(effect: () => void): void;
}
