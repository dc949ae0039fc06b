import { decodeJson } from '@recado/contracts';
import { sql, type Table } from '@recado/platform';

/** What stays of a recipient is their place in the list and their result, so the outreach's counts do not change. */
const WITHOUT_PERSON = sql`owner = null, recipient = null, detail = null, used_at = null,
  status = case when status = 'pending' then 'suppressed' else status end`;

export const outreachTables: Table[] = [
  { name: 'ingest_outreaches', belongsTo: 'app' },
  {
    name: 'ingest_recipients',
    belongsTo: 'user',
    onErasure: WITHOUT_PERSON,
    keepWhile: sql`status = 'pending'`,
    expiry: { age: 'used_at', set: WITHOUT_PERSON },
    export: {
      as: 'outreach',
      columns: sql`(select id from ingest_outreaches where key = outreach) as id, recipient, status`,
      orderBy: sql`outreach, place`,
      toItem: ({ recipient, ...row }: { recipient: string }) => ({
        ...row,
        ...(decodeJson(recipient) as object),
      }),
    },
  },
];
