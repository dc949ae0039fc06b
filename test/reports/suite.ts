// Reports and budgets, as an owner sees them. It is the same in every mode.
import { fileURLToPath } from 'node:url';
import { WebhookStandIn } from '@recado/testing';
import { afterAll, beforeAll, describe } from 'vitest';
import { useRecado } from '../behaviour/recado.ts';
import { budgets } from './budgets.ts';
import { counts } from './counts.ts';

export const CONFIG = fileURLToPath(new URL('../fixtures/reports.config.mjs', import.meta.url));

export function reports(mode, options = {}) {
  const settings = { RECADO_ADMIN_KEY: 'admin-key' };
  let webhook: WebhookStandIn;
  beforeAll(async () => {
    webhook = await WebhookStandIn.start();
    Object.assign(settings, webhook.settings);
  });
  afterAll(() => webhook.close());

  const recado = useRecado(mode, { ...options, config: CONFIG, settings, scriptsBySession: true });
  recado.report = async (app, query = '') => {
    await recado.api.settled();
    return recado.api.get(`/v1/apps/${app}/report${query}`);
  };
  describe('reports', () => counts(recado));
  describe('budgets', () => budgets(recado));
  return recado;
}
