import type { OutreachQuery } from '@recado/contracts';
import type { QueryHandlers, ServiceContext } from '@recado/platform';
import { listOutreaches, listRecipients, stopOutreach } from './progress.ts';

export function outreachQueries({ db }: ServiceContext): QueryHandlers<'ingest', OutreachQuery> {
  return {
    'outreach.list': ({ apps, limit }) => listOutreaches(db, apps, limit),
    'outreach.recipients': ({ app, id, ...filter }) => listRecipients(db, app, id, filter),
    'outreach.stop': ({ app, id }) => db.transaction((tx) => stopOutreach(tx, app, id)),
  };
}
