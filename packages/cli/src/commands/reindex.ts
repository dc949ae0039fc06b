import { adminClient } from '../client.ts';

export async function reindex(): Promise<void> {
  await adminClient().http.json('POST', '/v1/admin/reindex');
  console.log(
    'Reindexing has started, and search works meanwhile. It is done when GET /v1/status shows no backlog.',
  );
}
