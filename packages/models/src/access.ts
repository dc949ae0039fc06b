export interface ProviderSettings {
  GEMINI_API_KEY?: string;
  GOOGLE_GEMINI_BASE_URL?: string;
  OPENAI_API_KEY?: string;
  OPENAI_BASE_URL?: string;
}

export interface Access {
  apiKey: string;
  baseUrl?: string;
}

export class MissingKey extends Error {}

export function geminiAccess(model: string, settings: ProviderSettings): Access {
  if (!settings.GEMINI_API_KEY) throw new MissingKey(`The model ${model} needs GEMINI_API_KEY.`);
  return { apiKey: settings.GEMINI_API_KEY, baseUrl: settings.GOOGLE_GEMINI_BASE_URL };
}

/** A server of one's own, such as Ollama, needs no key, though the SDK insists on one. */
export function openaiAccess(model: string, { OPENAI_API_KEY, OPENAI_BASE_URL }: ProviderSettings): Access {
  if (!OPENAI_API_KEY && !OPENAI_BASE_URL)
    throw new MissingKey(`The model ${model} needs OPENAI_API_KEY or OPENAI_BASE_URL.`);
  return { apiKey: OPENAI_API_KEY ?? 'none', baseUrl: OPENAI_BASE_URL };
}
