// The adapter is written for version 3 of the AI SDK's interface. This file handles how versions 2 and 4 differ.
import type { LanguageModelV3FilePart, SharedV3ProviderMetadata } from '@ai-sdk/provider';
import { Count, type Usage, usageOf } from '@recado/contracts';
import { z } from 'zod';

/** A language model of AI SDK 5, 6 or 7. */
export interface AiSdkModel {
  readonly specificationVersion: 'v2' | 'v3' | 'v4';
  readonly provider: string;
  readonly modelId: string;
  doStream(options: never): PromiseLike<unknown>;
}

export function fileData(
  { specificationVersion }: AiSdkModel,
  data: string | URL,
): LanguageModelV3FilePart['data'] {
  if (specificationVersion !== 'v4') return data;
  return (typeof data === 'string' ? { type: 'data', data } : { type: 'url', url: data }) as never;
}

const count = Count.optional().catch(undefined);

const Nested = z.object({
  inputTokens: z.object({ total: count, cacheRead: count }),
  outputTokens: z.object({ total: count }),
});
const Flat = z.object({ inputTokens: count, outputTokens: count, cachedInputTokens: count }).catch({});

export function usageIn({
  usage,
  providerMetadata,
}: {
  usage: unknown;
  providerMetadata?: SharedV3ProviderMetadata;
}): Usage | undefined {
  const nested = Nested.safeParse(usage).data;
  if (nested)
    return usageIfKnown(nested.inputTokens.total, nested.outputTokens.total, nested.inputTokens.cacheRead);

  const { inputTokens, outputTokens, cachedInputTokens: read = 0 } = Flat.parse(usage);
  // In version 2, Claude's input leaves out what was read from its cache or written to it.
  const claude = providerMetadata?.anthropic;
  const cache = claude ? read + (count.parse(claude.cacheCreationInputTokens) ?? 0) : 0;
  return usageIfKnown(inputTokens === undefined ? undefined : inputTokens + cache, outputTokens, read);
}

const usageIfKnown = (input?: number, output?: number, cached?: number): Usage | undefined =>
  (input ?? output) === undefined ? undefined : usageOf(input, output, cached);

/** Returns undefined if the provider gave no finish reason, in which case the SDK reports a made-up one. */
export function reasonIn(reported: string | { unified: string; raw?: string }): string | undefined {
  if (typeof reported === 'string') return reported === 'unknown' ? undefined : reported;
  return reported.unified === 'other' && !reported.raw ? undefined : reported.unified;
}
