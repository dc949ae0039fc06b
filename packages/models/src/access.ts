export interface ProviderSettings {
  GEMINI_API_KEY?: string;
  GOOGLE_GEMINI_BASE_URL?: string;
  GOOGLE_GENAI_USE_VERTEXAI?: string;
  GOOGLE_GENAI_USE_ENTERPRISE?: string;
  GOOGLE_CLOUD_PROJECT?: string;
  GOOGLE_CLOUD_LOCATION?: string;
  GOOGLE_API_KEY?: string;
  GOOGLE_VERTEX_BASE_URL?: string;
  OPENAI_API_KEY?: string;
  OPENAI_BASE_URL?: string;
  ANTHROPIC_API_KEY?: string;
  ANTHROPIC_BASE_URL?: string;
}

export interface Access {
  apiKey: string;
  baseUrl?: string;
}

/** On Vertex AI without a key, the SDK finds the application's default credentials. */
export interface GoogleAccess extends Partial<Access> {
  vertex?: { project?: string; location?: string };
}

export class MissingKey extends Error {
  constructor(
    model: string,
    /** Names the settings, any one of which is enough. */
    readonly needed: string,
  ) {
    super(`The model ${model} needs ${needed}.`);
  }
}

const usesVertex = (settings: ProviderSettings): boolean =>
  /^(true|1)$/i.test(settings.GOOGLE_GENAI_USE_ENTERPRISE ?? settings.GOOGLE_GENAI_USE_VERTEXAI ?? '');

export const hasGoogle = (settings: ProviderSettings): boolean =>
  usesVertex(settings) || Boolean(settings.GEMINI_API_KEY);

export function googleAccess(model: string, settings: ProviderSettings): GoogleAccess {
  if (usesVertex(settings)) return vertexAccess(model, settings);
  if (!settings.GEMINI_API_KEY) throw new MissingKey(model, 'GEMINI_API_KEY');
  return { apiKey: settings.GEMINI_API_KEY, baseUrl: settings.GOOGLE_GEMINI_BASE_URL };
}

function vertexAccess(model: string, settings: ProviderSettings): GoogleAccess {
  const { GOOGLE_CLOUD_PROJECT: project, GOOGLE_CLOUD_LOCATION: location = 'global' } = settings;
  const baseUrl = settings.GOOGLE_VERTEX_BASE_URL;
  const apiKey = settings.GOOGLE_API_KEY ?? settings.GEMINI_API_KEY;
  // As in the SDK, a project's credentials win over a key. With a custom base URL, the key is used if there is one.
  if (project) return { apiKey: baseUrl && apiKey, baseUrl, vertex: { project, location } };
  if (!apiKey) throw new MissingKey(model, 'GOOGLE_CLOUD_PROJECT or GOOGLE_API_KEY');
  return { apiKey, baseUrl, vertex: {} };
}

/** A server of one's own, such as Ollama, needs no key, though the SDK insists on one. */
export function openaiAccess(model: string, { OPENAI_API_KEY, OPENAI_BASE_URL }: ProviderSettings): Access {
  if (!OPENAI_API_KEY && !OPENAI_BASE_URL) throw new MissingKey(model, 'OPENAI_API_KEY or OPENAI_BASE_URL');
  return { apiKey: OPENAI_API_KEY ?? 'none', baseUrl: OPENAI_BASE_URL };
}

/** Anthropic's own SDK takes the address without `/v1`, and the AI SDK with it. Either will do. */
export function anthropicAccess(model: string, settings: ProviderSettings): Access {
  const { ANTHROPIC_API_KEY: apiKey, ANTHROPIC_BASE_URL: url = 'https://api.anthropic.com' } = settings;
  if (!apiKey) throw new MissingKey(model, 'ANTHROPIC_API_KEY');
  return { apiKey, baseUrl: url.replace(/(\/v1)?\/*$/, '/v1') };
}
