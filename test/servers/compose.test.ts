// docker-compose.yml and the Dockerfile, as far as they can be run without an engine.
import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findCompose } from '@recado/infra';
import { Api, RecadoProcess, sharedServers } from '@recado/testing';
import getPort from 'get-port';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { query } from '../behaviour/stores.ts';
import { CONTAINERS, runToCompletion } from './containers.ts';
import { buildImage } from './image.ts';

const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
const KEYS = 'RECADO_API_KEYS=api-secret\nRECADO_ADMIN_KEY=admin-key\n';
const folder = mkdtempSync(join(tmpdir(), 'recado-test-'));
let compose = '';
let image = {};

/** What Compose makes of the file, with this `.env` beside it. */
function servicesWith(dotEnv) {
  const project = mkdtempSync(join(folder, 'project-'));
  copyFileSync(join(REPOSITORY, 'docker-compose.yml'), join(project, 'docker-compose.yml'));
  for (const name of ['infra', 'examples']) symlinkSync(join(REPOSITORY, name), join(project, name));
  writeFileSync(join(project, '.env'), dotEnv);
  const options = { cwd: project, env: { PATH: process.env.PATH }, stdio: 'pipe' };
  return JSON.parse(execFileSync(compose, ['config', '--format', 'json'], options)).services;
}

beforeAll(async () => {
  compose = await findCompose();
  image = await buildImage({ ...servicesWith(KEYS).agent.build, context: REPOSITORY }, folder);
}, 300_000);
afterAll(() => rmSync(folder, { recursive: true }), 120_000);

test('the image has glibc, which local models need, and serves unless it is given a command', () => {
  expect(image.base).toMatch(/^node:24-(slim|bookworm|trixie)/);
  expect(image.command).toEqual(['serve', 'all']);
  const [program, ...args] = [...image.entrypoint, '--help'].map(image.inside);
  expect(String(execFileSync(program, args))).toContain('Usage: recado');
});

test('without keys, Compose stops at once and names one', () => {
  expect(() => servicesWith('')).toThrow(/RECADO_(API_KEYS|ADMIN_KEY).*set it to a secret/);
});

test(".env reaches the services, but not its ports or another service's password", () => {
  const dotEnv = `${KEYS}TOOL_SECRET=for-tools\nOTEL_SERVICE_NAME=shop\nPORT=3000\nMEMORY_DATABASE_PASSWORD=hidden\n`;
  const { environment } = servicesWith(dotEnv).agent;
  expect(environment).toMatchObject({ TOOL_SECRET: 'for-tools', OTEL_SERVICE_NAME: 'shop', PORT: '8080' });
  expect(JSON.stringify(environment)).not.toContain('hidden');
});

/** Starts a service from the image. The network's hosts and the container's ports become ports of loopback. */
async function start({ command, environment, volumes, healthcheck, ports: published = [] }, servers) {
  const ports = new Map();
  for (const port of ['8080', '8081', '9090']) ports.set(port, await getPort({ host: '127.0.0.1' }));
  const local = (text) =>
    image
      .inside(text.replace(volumes[0].target, volumes[0].source))
      .replace('0.0.0.0', '127.0.0.1')
      .replace(/(?<=^|:)(8080|8081|9090)\b/, (port) => ports.get(port))
      .replace(/(?<=@|\/\/)([a-z]+)(:\d+)?(?=\/|$)/, (_, host) => `127.0.0.1:${servers[host].port}`);

  const settings = Object.entries({ ...image.environment, ...environment }).map(([name, value]) => [
    name,
    local(value),
  ]);
  const bin = local(image.entrypoint[1]);
  const recado = new RecadoProcess(command, Object.fromEntries(settings), { bin, cwd: image.cwd });
  onTestFinished(() => recado.kill());
  const [, program, ...args] = healthcheck.test.map(local);
  const isHealthy = () => spawnSync(program, args).status === 0;
  await recado.ready();
  const urlOf = (port) => `http://127.0.0.1:${ports.get(String(port))}`;
  return { recado, isHealthy, url: urlOf(published[0]?.target), opsUrl: urlOf(environment.OPS_PORT) };
}

test("the image's services start on Compose's servers, are healthy, and play the demo", async () => {
  const { databases, ...lasting } = servicesWith(
    `${KEYS}AGENT_DATABASE_PASSWORD=chosen\nREPORTS_DATABASE_PASSWORD=own\n`,
  );
  const services = Object.entries(lasting);
  const each = async (isBuilt, run) =>
    Object.fromEntries(
      await Promise.all(
        services
          .filter(([, { build }]) => Boolean(build) === isBuilt)
          .map(async ([name, service]) => [name, await run(service, name)]),
      ),
    );
  const servers = await each(false, (service, name) => CONTAINERS[name](service, sharedServers().programs));
  onTestFinished(() => Promise.all(Object.values(servers).map((server) => server.remove())));
  // A volume of 0.2.0 has nothing of reports. The second run is that of any later start.
  await query(
    `postgres://postgres@127.0.0.1:${servers.postgres.port}/postgres`,
    'drop database reports',
    'drop role reports',
  );
  for (const _ of [1, 2]) runToCompletion(databases, servers, sharedServers().programs);
  expect(lasting.reports.depends_on.databases.condition).toBe('service_completed_successfully');
  const running = await each(true, (service) => start(service, servers));

  const healthy = Object.keys(running).filter((name) => running[name].isHealthy());
  expect(healthy.sort()).toEqual(['agent', 'dashboard', 'embedding', 'ingest', 'memory', 'reports']);
  await new Api(running.ingest.url, 'api-secret').settled();
  const chat = new RecadoProcess(
    ['chat', '--app', 'shop'],
    { RECADO_URL: running.ingest.url, RECADO_API_KEYS: 'api-secret' },
    {
      input:
        'me mostre tênis nike\no que é a suite alexa?\n/finish\nqual era aquele com palmilha de cortica?\n',
    },
  );
  expect(await chat.exited).toBe(0);
  expect(chat.stdout).toMatch(/Nike Relâmpago[\s\S]*sala de provas[\s\S]*→ load_memory[\s\S]*Nike Maré/);
  await new Api(running.ingest.url, 'api-secret').settled();
  expect((await new Api(running.ingest.url, 'api-secret').get('/v1/apps/shop/report')).messages).toBe(3);
  expect((await new Api(running.dashboard.url, 'admin-key').get('/queues/api/queues')).queues).toHaveLength(
    5,
  );

  const scraped = async (url) => (await fetch(`${url}/metrics`)).status;
  for (const { opsUrl } of Object.values(running)) expect(await scraped(opsUrl)).toBe(200);
  for (const { url } of [running.ingest, running.dashboard]) expect(await scraped(url)).toBe(401);

  await servers.mysql.kill();
  expect(running.memory.isHealthy()).toBe(false);
});
