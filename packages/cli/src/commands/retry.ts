import { adminClient } from '../client.ts';
import { counted, tabbed } from '../terminal/text.ts';
import { timeOf } from './time.ts';

interface Page {
  messages: Record<'app' | 'user' | 'session' | 'messageId', string>[];
  next?: unknown;
}

export async function retry({ since, dryRun }: { since: string; dryRun?: true }): Promise<void> {
  const { http } = adminClient();
  const filter = { since: timeOf(since, Date.now()), dryRun };
  let [count, cursor]: [number, unknown?] = [0];
  do {
    const { messages, next } = await http.json<Page>('POST', '/v1/admin/retry', { ...filter, cursor });
    for (const { app, user, session, messageId } of messages)
      console.log(tabbed([app, user, session, messageId]));
    [count, cursor] = [count + messages.length, next];
  } while (cursor);
  console.log(`${dryRun ? 'Would retry' : 'Retrying'} ${counted(count, 'failed message')}.`);
}
