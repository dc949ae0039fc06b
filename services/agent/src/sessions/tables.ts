import { appKey, decodeJson, exportedInput, type TurnInput } from '@recado/contracts';
import { hasUnreceived, sql, type Table } from '@recado/platform';

const OF_A_SESSION = { belongsTo: 'session', parent: 'agent_sessions' } as const;
/** While a user has a session, their `user:` state is exported and kept with it. */
const IS_STATE_WITHOUT_SESSION = sql`
  scope = owner and not exists (select 1 from agent_sessions where owner = agent_state.owner)`;

export const sessionTables: Table[] = [
  {
    name: 'agent_sessions',
    belongsTo: 'session',
    session: 'key',
    expiry: {
      age: 'updated_at',
      where: sql`turn_id is null`,
      lane: 'key',
      sessionId: 'session_id',
      endsSession: true,
    },
    export: 'in sessions',
  },
  { name: 'agent_events', ...OF_A_SESSION, export: 'in sessions' },
  { name: 'agent_summaries', ...OF_A_SESSION, export: 'in sessions' },
  { name: 'agent_counted', ...OF_A_SESSION, export: 'derived' },
  {
    name: 'agent_preambles',
    ...OF_A_SESSION,
    // An instruction that all sessions share has no session.
    onAppDeletion: (tx, app) => tx.write(sql`delete from agent_preambles where app = ${app}`),
    export: 'derived',
  },
  {
    name: 'agent_kept',
    ...OF_A_SESSION,
    export: {
      as: 'kept',
      columns: sql`input`,
      orderBy: sql`session, seq`,
      pageSize: 1,
      toItem: ({ input }: { input: string }) => exportedInput(decodeJson(input) as TurnInput),
    },
  },
  // A row's scope is a session, a user or an app. An app's rows have no owner, and earlier releases left out their app's name.
  {
    name: 'agent_state',
    belongsTo: 'session',
    session: 'scope',
    onAppDeletion: (tx, app) => tx.write(sql`delete from agent_state where scope = ${appKey(app)}`),
    expiry: { age: 'updated_at', where: IS_STATE_WITHOUT_SESSION },
    export: {
      as: 'state',
      columns: sql`entry`,
      where: IS_STATE_WITHOUT_SESSION,
      toItem({ entry }: { entry: string }) {
        const [name, value] = decodeJson(entry) as [string, unknown];
        return { name, value };
      },
    },
  },
  {
    name: 'agent_deleted_events',
    belongsTo: 'user',
    expiry: { age: 'used_at', lane: 'session' },
    prune: { age: 'used_at', where: sql`not ${hasUnreceived('agent', sql`agent_deleted_events.session`)}` },
    export: 'in sessions',
  },
];
