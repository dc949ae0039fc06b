import { expect, test } from 'vitest';
import { ConfigSchema } from '../src/config/schema.ts';

const faultsIn = (app) =>
  ConfigSchema.safeParse({ apps: { shop: { instruction: '', ...app } } }).error?.issues.map(
    ({ path, message }) => `${path.slice(2).join('.')}: ${message}`,
  );

test.each([
  [{ mcpServers: { crm: {} } }, /mcpServers.crm.command: is needed, unless the server has a url/],
  [{ mcpServers: { crm: { url: 'crm.example.com' } } }, /crm.url: must be an http/],
  [{ mcpServers: { crm: { type: 'sse', url: 'https://example.com' } } }, /crm.type: .*streamable HTTP/],
  [{ mcpServers: { crm: { command: 'crm', env: { KEY: undefined } } } }, /crm.env.KEY: .*undefined/],
  [{ subAgents: { clerk: { instruction: '' } } }, /subAgents.clerk.description/],
  [{ subAgents: { clerk: { instruction: '', description: 'a', subAgents: {} } } }, /clerk: .*"subAgents"/],
  [{ fallbackModel: 'openai/' }, /fallbackModel: must name a model/],
  [{ model: 'anthropic/' }, /model: must name a model/],
  [{ model: { modelId: 'a' } }, /model: must be a name, or a language model/],
  [{ generation: { thinking: 'lots' } }, /generation.thinking: .*"low"/],
  [{ generation: { topP: 1 } }, /generation: .*"topP"/],
  [{ generation: { providerOptions: { topP: 1 } } }, /providerOptions.topP: must be a provider's options/],
  [{ modelTimeoutSeconds: 301 }, /modelTimeoutSeconds: .*300/],
])('%j is refused with its cause', (app, cause) => {
  expect(faultsIn(app)).toEqual([expect.stringMatching(cause)]);
});

test('MCP servers can be copied from the config of other tools', () => {
  const mcpServers = {
    files: { type: 'stdio', command: 'npx', args: ['-y', 'files'], env: { A: 'b' } },
    crm: { type: 'http', url: 'http://localhost:3000/mcp', headers: { authorization: 'Bearer a' } },
  };
  expect(
    ConfigSchema.parse({ apps: { shop: { instruction: '', mcpServers } } }).apps.shop.mcpServers,
  ).toEqual(mcpServers);
});
