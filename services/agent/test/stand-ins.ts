// A stand-in for each provider.
import { AnthropicStandIn, GeminiStandIn, openai, ResponsesStandIn, VertexStandIn } from '@recado/testing';
import { afterAll, afterEach, expect } from 'vitest';

const asGemini = ({ thought, text, calls = [] }) => ({
  parts: [
    { text: thought, thought: true },
    { text },
    ...calls.map((functionCall) => ({ functionCall })),
  ].filter((part) => part.text || part.functionCall),
});
const asDeltas = ({ thought, text = '', calls = [] }) => ({
  deltas: [
    { reasoning_content: thought },
    ...openai.textDeltas(text),
    ...calls.flatMap(({ name, args }, index) =>
      openai.callDeltas(name, JSON.stringify(args), `functions.${name}:${index}`),
    ),
  ],
});
const provider = async (name, StandIn, spoken = (said) => said) => ({
  name,
  server: await StandIn.start(),
  spoken,
});

/** Starts them for the calling file, whose tests then fail if one has refused a request. */
export async function useStandIns() {
  const PROVIDERS = {
    Gemini: await provider('gemini-3.8-flash', GeminiStandIn, asGemini),
    Vertex: await provider('gemini-3.1-pro', VertexStandIn, asGemini),
    'Chat Completions': await provider('openai/kimi-k3', openai.StandIn, asDeltas),
    Responses: await provider('openai/gpt-5.6', ResponsesStandIn),
    Anthropic: await provider('anthropic/claude-opus-5-5', AnthropicStandIn),
  };
  const OLDER = {
    'Gemini 2.5': { ...PROVIDERS.Gemini, name: 'gemini-2.5-pro' },
    'Claude on a budget': { ...PROVIDERS.Anthropic, name: 'anthropic/claude-haiku-4-5' },
  };
  const ALL = { ...PROVIDERS, ...OLDER };
  const servers = Object.values(PROVIDERS).map(({ server }) => server);
  afterEach(() => expect(servers.flatMap((server) => server.refusals.splice(0))).toEqual([]));
  afterAll(() => {
    for (const server of servers) server.close();
  });
  return { PROVIDERS, ALL };
}
