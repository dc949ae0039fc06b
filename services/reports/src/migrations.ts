import { columnTypes, createTable, type Migrations, type Table } from '@recado/platform';

export const migrations: Migrations = {
  async '0001-counts'(db) {
    const { key, id, text } = columnTypes(db);
    await createTable(
      db,
      'reports_counts',
      `key ${key} primary key,
      app ${id} not null,
      version int not null,
      channel ${id} not null, -- empty for work that belongs to no channel
      date ${key} not null, -- in the app's time zone
      hour bigint, -- its start; null in the row that sums the day
      counts ${text} not null -- JSON, as packed.ts has it
      `,
      { by_date: 'app, (hour is null), date' },
    );
    await createTable(db, 'reports_counted', `key ${key} primary key, counted_at bigint not null`, {
      by_time: 'counted_at',
    });
    await createTable(db, 'reports_senders', `sender ${key} primary key, since bigint not null`);
    await createTable(
      db,
      'reports_spending',
      `app ${id} not null,
      month ${key} not null, -- in the app's time zone
      cost double precision not null,
      warned_at bigint, -- when the cost was first found near the budget
      reached double precision, -- the budget that was last announced as reached, and when
      reached_at bigint,
      primary key (month, app)`,
    );
  },
};

export const tables: Table[] = [
  { name: 'reports_counts', belongsTo: 'app' },
  { name: 'reports_spending', belongsTo: 'app' },
  // The ids of measurements, for as long as a replay may bring them again.
  { name: 'reports_counted', belongsTo: 'nobody', prune: { age: 'counted_at' } },
  // When each sender made the oldest measurement that is counted.
  { name: 'reports_senders', belongsTo: 'nobody' },
];
