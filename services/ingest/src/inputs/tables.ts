import { decodeJson, exportedInput, type TurnInput } from '@recado/contracts';
import { hasUnreceived, sql, type Table } from '@recado/platform';
import { IS_PENDING } from './bodies.ts';
import { filesTable } from './files.ts';

export const inputTables: Table[] = [
  filesTable,
  {
    name: 'ingest_sequences',
    key: 'session',
    belongsTo: 'user',
    keepWhile: sql`exists (select 1 from ingest_messages where session = ingest_sequences.session and outcome is null)`,
    // The last number stays, under the session's hash, so that a later message continues the agent's order.
    // The address stays while an open wait needs it.
    expiry: {
      age: 'used_at',
      lane: 'session',
      sessionId: 'session_id',
      endsSession: true,
      set: sql`session_id = null, used_at = null, awaits_answer = null, address = (
        select address from ingest_waits where session = ingest_sequences.session and wait is not null limit 1)`,
    },
    export: 'derived',
  },
  {
    name: 'ingest_inputs',
    belongsTo: 'session',
    keepWhile: IS_PENDING,
    // A failed input stays, since its retry must act under its claims.
    prune: {
      age: 'accepted_at',
      where: sql`not ${hasUnreceived('ingest', sql`ingest_inputs.session`)} and not exists (
        select 1 from ingest_messages where session = ingest_inputs.session and seq = ingest_inputs.seq and status = 'failed')`,
    },
    export: {
      as: 'pending',
      columns: sql`body`,
      where: IS_PENDING,
      orderBy: sql`session, seq`,
      pageSize: 1,
      toItem: ({ body }: { body: string }) => exportedInput(decodeJson(body) as TurnInput),
    },
  },
  {
    name: 'ingest_messages',
    belongsTo: 'session',
    app: 'app',
    keepWhile: sql`outcome is null`,
    export: {
      as: 'feedback',
      columns: sql`feedback`,
      where: sql`score is not null`,
      orderBy: sql`received_at`,
      toItem: ({ feedback }: { feedback: string }) => JSON.parse(feedback),
    },
  },
];
