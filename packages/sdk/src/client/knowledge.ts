// The client's part for an app's knowledge documents.
import type { Http } from './http.ts';
import { appPath, segment, withQuery } from './paths.ts';

export interface KnowledgeFile {
  data: Uint8Array | Blob | string;
  /** Such as `application/pdf` or `text/csv; charset=shift_jis`. By default the ending of the document's id decides. */
  mimeType?: string;
}

/** A change can be read back at once. Searches show it a moment later. */
export interface KnowledgeClient {
  /** The ids of the documents, in order. */
  list(app: string, prefix?: string): Promise<string[]>;
  get(app: string, docId: string): Promise<{ title: string; text: string }>;
  /** Adds or replaces a document. */
  put(app: string, docId: string, document: { title?: string; text: string }): Promise<void>;
  /** The same, from a file. `warnings` say what was left out or guessed. A bad file is refused, and replaces nothing. */
  upload(app: string, docId: string, file: KnowledgeFile): Promise<{ warnings: string[] }>;
  delete(app: string, docId: string): Promise<void>;
}

const documentPath = (app: string, docId: string): string => `${appPath(app)}/knowledge/${segment(docId)}`;

export const knowledgeClient = (http: Http): KnowledgeClient => ({
  async list(app, prefix) {
    const path = withQuery(`${appPath(app)}/documents`, { prefix: prefix || undefined });
    const { documents } = await http.get<{ documents: { docId: string }[] }>(path);
    return documents.map(({ docId }) => docId);
  },
  get: async (app, docId) => http.get(documentPath(app, docId)),
  put: async (app, docId, document) => http.change('PUT', documentPath(app, docId), document),
  async upload(app, docId, { data, mimeType = 'application/octet-stream' }) {
    const init = { body: new Blob([data as Blob]), headers: { 'content-type': mimeType } };
    const response = await http.request('PUT', documentPath(app, docId), init);
    return { warnings: ((await response.json()) as { warnings?: string[] }).warnings ?? [] };
  },
  delete: async (app, docId) => http.change('DELETE', documentPath(app, docId)),
});
