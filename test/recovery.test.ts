// What only real servers and separate processes can show. `npm run chaos` does the same at random.
import { sessionKey } from '@recado/contracts';
import { hasServers, say, unique, until } from '@recado/testing';
import { connect } from 'nats';
import pg from 'pg';
import { describe, expect, test } from 'vitest';
import { callsOnce, newSession, SHORT_LEASE, useRecado } from './behaviour/recado.ts';

// Holds a commit at its last moment, for as long as the test holds lock 1.
const HOLD_COMMITS = `
  create table stops (lane text, point text);
  create function hold_commit() returns trigger language plpgsql as $$
  declare
    written jsonb := to_jsonb(new);
    reached text := case
      when tg_table_name = 'agent_events' then 'event ' || (written ->> 'seq')
      when tg_op = 'INSERT' then 'receive'
      else 'claim' end;
  begin
    if exists (select from stops where lane = coalesce(written ->> 'lane', written ->> 'session') and point = reached) then
      perform pg_advisory_xact_lock_shared(1);
    end if;
    return null;
  end $$;
  create constraint trigger hold after insert on agent_events
    deferrable initially deferred for each row execute function hold_commit();
  create constraint trigger hold after insert or update of attempts on agent_inbox
    deferrable initially deferred for each row execute function hold_commit();`;
const HELD =
  "from pg_locks where locktype = 'advisory' and not granted and database = (select oid from pg_database where datname = current_database())";

/** The message, two calls, their two results, and the reply with its outcome. A held receive blocks those after it. */
const POINTS = ['claim', 'event 1', 'event 2', 'event 3', 'event 4', 'event 5', 'receive'];

describe.skipIf(!hasServers)('recovery', () => {
  const recado = useRecado('real servers', {
    processes: [['ingest', 'memory', 'embedding'], ['agent']],
    memoryOn: 'postgres',
    timing: SHORT_LEASE,
  });
  const send = (session, text = 'oi') =>
    recado.api.request('POST', `${session.path}/messages`, { id: 'm', text });
  const outcomeOf = (session) => recado.api.get(`${session.path}/messages/m?wait=90`);

  test('a worker that is killed just before or just after any commit of a turn leaves a turn that ends well', async () => {
    const calls = [
      { name: 'echo', args: { value: 1 } },
      { name: 'busca_produtos_tool', args: { query: 'nike' } },
    ];
    recado.gemini.script = ({ results }) =>
      results.length > 0 ? say(unique('reply')) : { parts: calls.map((functionCall) => ({ functionCall })) };
    const db = new pg.Client(recado.deployment.settings.AGENT_DATABASE_URL);
    await db.connect();
    await db.query(HOLD_COMMITS);

    const stopped = [];
    for (const moment of ['before', 'after']) {
      await db.query('select pg_advisory_lock(1)');
      for (const [index, point] of POINTS.entries()) {
        const session = newSession();
        stopped.push({ session, where: `${moment} ${point}` });
        await db.query('insert into stops values ($1, $2)', [
          sessionKey({ ...session, session: session.id }),
          point,
        ]);
        await send(session);
        await until(
          `the commit of ${point} is held`,
          async () => (await db.query(`select ${HELD}`)).rowCount > index,
        );
      }
      await recado.deployment.kill('agent');
      if (moment === 'before') await db.query(`select pg_terminate_backend(pid, 30000) ${HELD}`);
      await db.query('delete from stops; select pg_advisory_unlock(1)');
      await recado.deployment.startMissing();
      // Otherwise the next kill could strike these turns too, at any point.
      for (const { session } of stopped) await outcomeOf(session);
    }
    await db.end();

    for (const { session, where } of stopped) {
      const { status, reply } = await outcomeOf(session);
      const parts = (await recado.api.get(session.path)).events.flatMap(({ content }) => content.parts);
      const resultOf = (name) =>
        parts.find(({ functionResponse }) => functionResponse?.name === name).functionResponse.response;
      const runsOf = (name) => recado.runsIn(session).filter((run) => run.name === name);

      expect(status, where).toBe('answered');
      expect(
        parts.map((part) => part.text ?? (part.functionCall ? 'call' : 'result')),
        where,
      ).toEqual(['oi', 'call', 'call', 'result', 'result', reply.text]);
      expect(runsOf('echo'), where).toHaveLength(where === 'after event 2' ? 0 : 1);
      expect(JSON.stringify(resultOf('echo')), where).toMatch(/"output":1|outcome is unknown/);
      expect(resultOf('busca_produtos_tool'), where).toHaveProperty('produtos');
      expect(new Set(runsOf('busca_produtos_tool').map((run) => run.idempotencyKey)).size, where).toBe(1);
    }
  });

  test('what waits in NATS is answered after NATS is emptied, even if it is too large for one message', async () => {
    const sessions = [newSession(), newSession()];
    await recado.deployment.kill('agent');
    await send(sessions[0]);
    await send(sessions[1], 'é'.repeat(900_000));
    expect(await recado.api.get('/v1/status')).toMatchObject({
      backlog: null,
      services: { agent: { up: false } },
    });

    await recado.deployment.servers.nats.empty();
    await recado.deployment.startMissing();

    for (const session of sessions) expect((await outcomeOf(session)).status).toBe('answered');
  });

  test('a running consumer goes on after its stream is deleted', async () => {
    const nats = await connect({ servers: recado.deployment.settings.NATS_URL });
    await (await nats.jetstreamManager()).streams.delete('recado-agent');
    await nats.close();
    expect((await recado.api.say(newSession().path, 'oi')).status).toBe('answered');
  });

  test('a retry that waits in Redis happens after Redis is emptied', async () => {
    const session = newSession();
    recado.gemini.script = () => ({ status: 429, retryDelay: '1s' });
    await send(session);
    await until('the model has refused', () => recado.gemini.asked.length > 0);

    await recado.deployment.servers.redis.kill();
    const notReady = await recado.api.request('GET', '/readyz');
    recado.gemini.script = () => say('ok');
    await recado.deployment.servers.redis.empty();

    expect(notReady).toMatchObject({ status: 503, body: { missing: ['Redis'] } });
    expect((await outcomeOf(session)).reply.text).toBe('ok');
  });

  test('SIGTERM finishes the turn that can be finished, and hands back the other', async () => {
    const [short, long] = [newSession(), newSession()];
    recado.gemini.script = (asked) => callsOnce(asked.message, { gate: asked.message })(asked);
    await Promise.all([send(short, 'slow_write'), send(long, 'slow_read')]);
    await until(
      'both tools are running',
      () => recado.runsIn(short).length + recado.runsIn(long).length === 2,
    );

    const agent = recado.deployment.processes.get('agent');
    const exited = recado.deployment.kill('agent', 'SIGTERM');
    recado.open('slow_write');
    await exited;
    expect(await agent.exited).toBe(0);
    expect(agent.stderr).toContain('the task will be taken up again');
    expect((await outcomeOf(short)).status).toBe('answered');

    recado.open('slow_read');
    await recado.deployment.startMissing();
    expect((await outcomeOf(long)).status).toBe('answered');
    expect(recado.runsIn(long)).toHaveLength(2);
  });

  test('memory on Postgres archives and finds', async () => {
    const session = newSession();
    await recado.api.say(session.path, 'gosto de açaí');
    await recado.api.finish(session.path);
    expect((await recado.api.search(session.memory, 'acai')).memories[0].text).toBe('gosto de açaí');
  });
});
