import { type Learner, memoryService } from '@recado/memory';
import { BackgroundModel, chooseChatModel, offlineModel } from '@recado/models';
import { PreparedApps } from '@recado/platform';
import { requirePrices } from '../budgets.ts';
import { withCredential } from '../model-objects.ts';
import { orWithoutKey, type Prepared, type Setup } from '../setup.ts';

export async function prepare(setup: Setup): Promise<Prepared<'memory'>> {
  const { apps, settings, keysOptional, stack } = setup;
  const problems: { kind: 'model'; detail: string }[] = [];
  const learners = await PreparedApps.start<Learner | null>(
    apps,
    stack,
    async ({ name, version }, config) => {
      const { profile, timeZone } = config;
      if (!profile) return null;
      const { model: named = config.model, instruction } = profile === true ? {} : profile;
      const model = await orWithoutKey(setup, chooseChatModel(named, settings), offlineModel);
      requirePrices(config, [model]);
      if (model !== offlineModel) {
        const identified = withCredential(model, named, { ...setup.config.apps, [name]: config });
        return { model: new BackgroundModel(identified, 'profiles'), instruction, timeZone };
      }
      const detail = `App "${name}" learns no profiles, since that takes a language model.`;
      if (version) setup.log.warn(detail);
      else if (keysOptional) setup.announce(detail);
      else problems.push({ kind: 'model', detail });
      return null;
    },
  );
  return { definition: { ...memoryService(learners), problems } };
}
