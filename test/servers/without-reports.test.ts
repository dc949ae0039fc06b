// A deployment that has never run the reports service misses nothing. One that has, does until it is retired.
import { readFileSync } from 'node:fs';
import { REQUIRED_SERVICES } from '@recado/contracts';
import { Api, RecadoProcess, until } from '@recado/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { newSession, useRecado } from '../behaviour/recado.ts';
import { query } from '../behaviour/stores.ts';
import { CONFIG as WITH_BUDGETS } from '../reports/suite.ts';
import { printedBy } from './scratch.ts';

const recado = useRecado('real servers', {
  processes: [
    ['ingest', 'dashboard'],
    ['agent', 'memory', 'embedding'],
  ],
  memoryOn: 'postgres',
  settings: { RECADO_ADMIN_KEY: 'admin-key', DASHBOARD_PATH: '/dashboard' },
});

const admin = (url = recado.api.url) => new Api(url, 'admin-key');
const command = (...args) => printedBy(args, { RECADO_URL: recado.api.url, RECADO_ADMIN_KEY: 'admin-key' });

async function serve(services, more = {}) {
  const copy = new RecadoProcess(['serve', ...services], { ...recado.deployment.settings, ...more });
  onTestFinished(() => copy.kill());
  return { copy, api: admin(await copy.ready()) };
}

async function expectNothingMissing(api) {
  const session = newSession();
  await api.say(session.path, 'oi');
  await api.finish(session.path);
  const { services, ...status } = await api.get('/v1/status');
  expect([Object.keys(services), status]).toMatchObject([REQUIRED_SERVICES, { backlog: 0, problems: [] }]);
  expect(await api.get('/v1/admin/dead-letters')).toEqual({ deadLetters: [], silent: [] });
  expect(await api.request('GET', '/v1/apps/shop/report')).toMatchObject({
    status: 503,
    body: { detail: expect.stringMatching(/never been started.*REPORTS_DATABASE_URL.*recado serve reports/) },
  });
}

async function readOverview() {
  const { stages, alerts } = await admin().get('/dashboard/api/overview');
  return { stages: stages.map(({ service }) => service), alerts: alerts.map(({ title }) => title) };
}

describe('separate workers', () => {
  test('while reports has never run, nothing names it, and every command works', async () => {
    await expectNothingMissing(admin());
    expect(await readOverview()).toEqual({ stages: REQUIRED_SERVICES, alerts: [] });
    for (const args of [
      ['dead-letters', 'retry', '--all'],
      ['replay', 'ingest', '--all'],
    ])
      expect(await command(...args)).toMatchObject({ code: 0 });
  });

  test('once it has run, its absence is a problem, until it is retired as the manual says', async () => {
    const { deployment } = recado;
    const { copy } = await serve(['reports']);
    await until('it has counted', async () => (await admin().get('/v1/apps/shop/report')).messages === 1);
    await copy.kill('SIGTERM');
    await admin().say(newSession().path, 'oi');

    expect(await admin().get('/v1/status')).toMatchObject({
      backlog: null,
      services: { reports: { up: false } },
    });
    expect((await admin().get('/v1/admin/dead-letters')).silent).toEqual(['reports']);
    expect((await admin().request('GET', '/v1/apps/shop/report')).body.detail).toContain('did not answer');
    expect((await readOverview()).alerts).toEqual(['The reports service is not running']);

    await deployment.kill('', 'SIGTERM');
    const manual = readFileSync(new URL('../../docs/guides/deploy.md', import.meta.url), 'utf8');
    for (const [statement, service] of manual.matchAll(/^delete from ([a-z]+)_.*;/gm))
      await query(deployment.settings[`${service.toUpperCase()}_DATABASE_URL`], statement);
    await deployment.startMissing();
    await expectNothingMissing(admin());
    expect(await readOverview()).toEqual({ stages: REQUIRED_SERVICES, alerts: [] });
  });
});

describe('one process', () => {
  test('the other four run on one Postgres, with no NATS', async () => {
    await recado.deployment.kill('', 'SIGTERM');
    const DATABASE_URL = recado.deployment.settings.INGEST_DATABASE_URL;
    const { api } = await serve(REQUIRED_SERVICES, {
      DATABASE_URL,
      NATS_URL: '',
      REDIS_URL: '',
      DASHBOARD_PATH: '',
    });
    await expectNothingMissing(api);
  });

  test('"serve all" with no database for reports says so once, and the status names a budget', async () => {
    const { copy, api } = await serve(['all'], {
      RECADO_CONFIG: WITH_BUDGETS,
      REPORTS_DATABASE_URL: '',
      WEBHOOK_URL: recado.deployment.settings.GOOGLE_GEMINI_BASE_URL,
      WEBHOOK_SECRET: `whsec_${btoa('a secret that is long enough here')}`,
    });
    expect(copy.stderr.match(/The reports service is left out.*REPORTS_DATABASE_URL/g)).toHaveLength(1);
    expect((await api.get('/v1/status')).problems).toMatchObject([
      { kind: 'app', detail: expect.stringContaining('is not enforced') },
    ]);
  });
});
