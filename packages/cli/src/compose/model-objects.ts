// An AI SDK model object hides its key and its endpoint. So each object counts as a credential of its own, which is
// named by the object's first place in the config. That name is the same in every copy.
import type { ChatModel } from '@recado/models';
import type { AppConfig, Config } from '@recado/sdk';

/** Gives a model that was made from an object its credential. One that was chosen by name has its own. */
export function withCredential(model: ChatModel, given: AppConfig['model'], apps: Config['apps']): ChatModel {
  if (typeof given !== 'object') return model;
  const labels = Object.entries(apps).flatMap(([name, app]) =>
    modelsIn(app).flatMap(([path, one]) => (one === given ? `the ${path} of app "${name}"` : [])),
  );
  const [id = '', ...others] = labels;
  return { ...model, credential: { id, label: others.length > 0 ? `${id} and its other uses` : id } };
}

function modelsIn({
  model,
  fallbackModel,
  summaries,
  profile,
  subAgents = {},
}: AppConfig): [string, unknown][] {
  return [
    ['model', model],
    ['fallbackModel', fallbackModel],
    ['summaries.model', typeof summaries === 'object' && summaries.model],
    ['profile.model', typeof profile === 'object' && profile.model],
    ...Object.entries(subAgents).flatMap(([name, agent]): [string, unknown][] => [
      [`subAgents.${name}.model`, agent.model],
      [`subAgents.${name}.fallbackModel`, agent.fallbackModel],
    ]),
  ];
}
