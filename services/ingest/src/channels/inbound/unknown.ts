// Channels add kinds of message faster than Recado learns them. Each one is counted and logged for the operator.
import { counter, type ServiceContext } from '@recado/platform';

const UNKNOWN = counter(
  'channel_messages_unknown_total',
  'Messages and events of a kind that Recado cannot read',
  'app',
  'channel',
);

/** The name comes from outside, and is logged only if it cannot be someone's words. */
export function reportUnknown({ log }: ServiceContext, app: string, channel: string, kind: string): void {
  UNKNOWN.inc({ app, channel });
  log.warn(
    { app, channel, kind: /^[\w.,-]{1,100}$/.test(kind) ? kind : 'other' },
    'a channel sent something of a kind that Recado cannot read',
  );
}
