import { type Learner, memoryService } from '@recado/memory';
import { BackgroundModel, chooseChatModel, offlineModel } from '@recado/models';
import { requirePrices } from '../budgets.ts';
import { withCredential } from '../model-objects.ts';
import { orWithoutKey, type Prepared, type Setup } from '../setup.ts';

export async function prepare(setup: Setup): Promise<Prepared<'memory'>> {
  const { config, settings, keysOptional } = setup;
  const learners = new Map<string, Learner>();
  const problems: { kind: 'model'; detail: string }[] = [];
  for (const [app, { profile, model: ofApp, timeZone, budget, prices }] of Object.entries(config.apps)) {
    if (!profile) continue;
    const { model: named = ofApp, instruction } = profile === true ? {} : profile;
    const model = await orWithoutKey(setup, chooseChatModel(named, settings), offlineModel);
    requirePrices(app, { budget, prices }, [model]);
    const detail = `App "${app}" learns no profiles, since that takes a language model.`;
    if (model !== offlineModel)
      learners.set(app, {
        model: new BackgroundModel(withCredential(model, named, config), 'profiles'),
        instruction,
        timeZone,
      });
    else if (keysOptional) setup.announce(detail);
    else problems.push({ kind: 'model', detail });
  }
  return { definition: { ...memoryService(config.apps, learners), problems } };
}
