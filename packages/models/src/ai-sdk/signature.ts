// Metadata that a provider needs back with a part is stored as the part's `thoughtSignature`. ADK's format has no
// other field for it, and a signature is sent only to the model that made it.
import type { SharedV3ProviderMetadata } from '@ai-sdk/provider';
import { AnyObject } from '@recado/contracts';
import { z } from 'zod';
import { objectIn } from '../reply.ts';

const Metadata = z.record(z.string(), AnyObject);

export const encodeSignature = (metadata: SharedV3ProviderMetadata): string =>
  Buffer.from(JSON.stringify(metadata)).toString('base64');

/** Returns undefined for a signature that `encodeSignature` did not make. */
export function decodeSignature(signature: string): SharedV3ProviderMetadata | undefined {
  const { data } = Metadata.safeParse(objectIn(Buffer.from(signature, 'base64').toString()));
  return data as SharedV3ProviderMetadata | undefined;
}
