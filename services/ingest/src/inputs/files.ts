// The bytes of replies' files. Each is stored once for its session, and goes with it.
import {
  type Attachment,
  decodeJson,
  encodeJson,
  keyOf,
  type NewFile,
  Refusal,
  type SessionIds,
  sessionKey,
  userKey,
} from '@recado/contracts';
import { type Sql, sql, type Table } from '@recado/platform';
import { markUsed } from './order.ts';

const fileKey = (ids: SessionIds, id: string): string => keyOf('file', sessionKey(ids), id);

export async function storeFile(tx: Sql, ids: SessionIds, { data, ...about }: NewFile): Promise<Attachment> {
  const id = keyOf(about.mimeType, about.name ?? '', data);
  const [app, user, session] = [ids.app, ids.user, ids.session].map(encodeURIComponent);
  const attachment = { ...about, url: `/v1/apps/${app}/users/${user}/sessions/${session}/files/${id}` };
  await markUsed(tx, ids);
  const row = {
    key: fileKey(ids, id),
    owner: userKey(ids),
    session: sessionKey(ids),
    attachment: encodeJson(attachment),
    data,
  };
  await tx.insert('ingest_files', [row], { key: 'key' });
  return attachment;
}

export const fileIdIn = ({ url }: Attachment): string => url.slice(url.lastIndexOf('/') + 1);

export async function readFile(db: Sql, ids: SessionIds, id: string): Promise<NewFile | undefined> {
  const row = await db.first<FileRow>(
    sql`select attachment, data from ingest_files where key = ${fileKey(ids, id)}`,
  );
  return row && toFile(row);
}

export async function requireFile(db: Sql, ids: SessionIds, id: string): Promise<NewFile> {
  const file = await readFile(db, ids, id);
  if (!file) throw new Refusal('not-found', 'This session has no file with this id.');
  return file;
}

/** The length of the file's base64, or 0 if there is no such file. */
export async function fileSize(db: Sql, ids: SessionIds, id: string): Promise<number> {
  const row = await db.first<{ size: number }>(
    sql`select octet_length(data) as size from ingest_files where key = ${fileKey(ids, id)}`,
  );
  return row?.size ?? 0;
}

interface FileRow {
  attachment: string;
  data: string;
}

const toFile = ({ attachment, data }: FileRow): NewFile & Attachment => ({
  ...(decodeJson(attachment) as Attachment),
  data,
});

export const filesTable: Table = {
  name: 'ingest_files',
  belongsTo: 'session',
  export: {
    as: 'files',
    columns: sql`attachment, data`,
    orderBy: sql`session, key`,
    pageSize: 1,
    toItem: toFile,
  },
};
