// For a route that takes a file's bytes as its body.
import { Refusal } from '@recado/contracts';
import type { FastifyError, FastifyInstance, FastifyRequest } from 'fastify';
import { MIB } from '../budget.ts';
import { releaseBody } from './bodies.ts';

interface FileRules {
  contentTypes: string[];
  maxMib: number;
  /** What a refusal calls the file. */
  nameIn(request: FastifyRequest): unknown;
}

/** In this scope, a body of one of these types is a `Buffer`. JSON keeps its own limit. */
export function acceptFiles(scope: FastifyInstance, { contentTypes, maxMib, nameIn }: FileRules): void {
  scope.addContentTypeParser(
    contentTypes,
    { parseAs: 'buffer', bodyLimit: maxMib * MIB },
    async (_request: unknown, bytes: Buffer) => bytes,
  );
  scope.setErrorHandler((error: FastifyError, request) => {
    const type = request.headers['content-type'] ?? 'a body with no Content-Type';
    if (error.statusCode === 413 && !/^application\/json/i.test(type))
      throw new Refusal('too-large', `${nameIn(request)}: A file may hold at most ${maxMib} MiB.`);
    if (error.statusCode !== 415) throw error;
    throw new Refusal(
      'unsupported-media-type',
      `${nameIn(request)}: There is no reader for ${type}. Send application/json, or a file as one of: ${contentTypes.join(', ')}.`,
    );
  });
}

/** Reading a file may take minutes, so it leaves the budget for bodies. The caller must limit how many it holds. */
export function takeFile(request: FastifyRequest): { contentType: string; bytes: Buffer } {
  const file = { contentType: request.headers['content-type'] ?? '', bytes: request.body as Buffer };
  releaseBody(request);
  return file;
}
