import type { NewFile } from '@recado/contracts';
import type { FastifyReply } from 'fastify';

/** The types that a browser shows and never runs. SVG can hold scripts. */
const IS_INERT =
  /^(?:image\/(?:png|jpeg|gif|webp|avif)|(?:audio|video)\/[\w.-]+|application\/pdf|text\/(?:plain|csv|calendar))$/;

/** Answers with a file, as a download and never as a page. An `<img>` or an `<audio>` can still show it. */
export function sendFile(reply: FastifyReply, { mimeType, data, name }: NewFile): FastifyReply {
  const encodedName = encodeURIComponent(name ?? '').replace(/['()*]/g, '_');
  return reply
    .headers({
      'content-type': IS_INERT.test(mimeType) ? mimeType : 'application/octet-stream',
      'content-disposition': name ? `attachment; filename*=UTF-8''${encodedName}` : 'attachment',
      'content-security-policy': "sandbox; default-src 'none'",
      'x-content-type-options': 'nosniff',
      'cache-control': 'private, no-store',
    })
    .send(Buffer.from(data, 'base64'));
}
