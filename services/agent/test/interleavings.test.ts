// The real turn loop and log, under any order of inputs, hooks' verdicts, crashes and cancels, with each provider's adapter in turn.
import { randomUUID } from 'node:crypto';
import { exchangesOf, marksOf, sessionKey } from '@recado/contracts';
import { chooseChatModel } from '@recado/models';
import { EmbeddedPostgres } from '@recado/platform/database/pglite';
import { migrate } from '@recado/platform/database/schema';
import { platformMigrations } from '@recado/platform/store/migrations';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { prepareApp } from '../src/app.ts';
import { callKey } from '../src/events/build.ts';
import { inputHandler } from '../src/inputs.ts';
import { migrations } from '../src/migrations.ts';
import { forModel } from '../src/prompt/model-view.ts';
import { readPage } from '../src/sessions/log.ts';
import { cancelInputs } from '../src/sessions/store.ts';
import { useStandIns } from './stand-ins.ts';

const { ALL } = await useStandIns();

const postgres = await EmbeddedPostgres.inMemory('migrated');
afterAll(() => postgres.close());
const db = postgres.database();
await migrate(db, 'agent', { ...platformMigrations('agent'), ...migrations });

const log = Object.fromEntries(['debug', 'info', 'warn', 'error'].map((level) => [level, () => {}]));
const runs = [];
const tool = (name, options) => ({
  name,
  description: `The tool ${name}.`,
  ...options,
  run(_, { idempotencyKey: key, claims }) {
    runs.push({ name, key, role: claims?.role });
    return { ran: name };
  },
});
const tools = [
  tool('find', { idempotent: true }),
  tool('pay'),
  tool('book', { deferred: true }),
  tool('refund', { needsApproval: true }),
];
const isForbidden = (name, role) => role === 'guest' && ['pay', 'refund', 'handoff'].includes(name);
const hooks = {
  beforeTurn({ text, state }) {
    state.screened = (state.screened ?? 0) + 1;
    if (text === 'broken') throw new Error('on purpose');
    if (text === 'hours' || text === 'secret') return { reply: 'By the hook.', forget: text === 'secret' };
  },
  beforeTool: ({ tool, claims }) => isForbidden(tool, claims?.role) && { result: { forbidden: true } },
};
const APPS = await Promise.all(
  Object.values(ALL).map(async ({ name, server }) => {
    const model = await chooseChatModel(name, server.settings, { thinking: 'low' });
    const config = {
      instruction: 'Help.',
      tools,
      hooks,
      handoff: true,
      subAgents: { clerk: { description: 'Helps.', instruction: 'Help too.', tools } },
      bursts: 'merge',
      memory: false,
      faq: false,
      historyTokens: 400,
    };
    return prepareApp('hotel', config, { chooseModels: async () => ({ model }), log });
  }),
);

const Happening = fc.record({
  kind: fc.constantFrom(
    'message',
    'message',
    'burst',
    'trigger',
    'reply',
    'yes',
    'yes',
    'no',
    'expiry',
    'handoff',
    'handback',
    'handback',
    'retry',
  ),
  /** What the user writes, and under which claims. A burst has all three, and a message the first. */
  messages: fc.array(
    fc.record({
      text: fc.constantFrom('oi', 'oi', 'oi', 'oi', 'oi', 'hours', 'secret', 'broken'),
      claims: fc.constantFrom(undefined, undefined, { role: 'guest' }),
    }),
    { minLength: 3, maxLength: 3 },
  ),
  isModelDenied: fc.constantFrom(false, false, false, true),
  provider: fc.nat(APPS.length - 1),
  steps: fc.array(
    fc.array(
      fc.constantFrom('find', 'pay', 'book', 'refund', 'refund', 'clerk', 'handoff', 'withdraw_approval'),
      { minLength: 1, maxLength: 2 },
    ),
    {
      maxLength: 3,
    },
  ),
  /** Before which commit of the turn. */
  crashAt: fc.option(fc.nat(5), { freq: 2 }),
  cancelAt: fc.option(fc.nat(12), { freq: 2 }),
});

class Crash extends Error {}

/** Plays ingest and the work runtime for one session. */
class Session {
  lane = [];
  waits = [];
  outcomes = new Map();
  owed = new Map();
  hasCrashed = false;
  yeses = 0;
  #seq = 0;

  constructor(session) {
    this.ref = { app: 'hotel', user: 'ana', session, generation: 0 };
  }

  accept(input) {
    const seq = ++this.#seq;
    const isOwed = !input.kind.startsWith('hand');
    if (isOwed) this.owed.set(`m${seq}`, input);
    this.lane.push({ ...input, ...this.ref, seq, ...(isOwed && { messageId: `m${seq}`, receivedAt: seq }) });
  }

  happen({ kind, messages }) {
    const [failedId] =
      [...this.outcomes].findLast(
        ([id, { status }]) => status === 'failed' && this.owed.get(id).kind === 'message',
      ) ?? [];
    if (kind === 'retry' && failedId)
      return this.accept({ kind, failedId, firstId: failedId, claims: this.owed.get(failedId).claims });
    if (['trigger', 'reply', 'handoff', 'handback'].includes(kind))
      return this.accept({ kind, text: 'words', why: messages[0].text === 'oi' ? 'closed' : undefined });
    const wait = ['yes', 'no', 'expiry'].includes(kind) && this.waits.find(({ isOpen }) => isOpen);
    if (!wait) {
      for (const { text, claims } of messages.slice(0, kind === 'burst' ? 3 : 1))
        this.accept({ kind: 'message', parts: [{ text }], claims });
      return;
    }
    wait.isOpen = false;
    const { call, shown, claims, name: waitId } = wait;
    if (wait.kind === 'callback')
      return this.accept({ kind: 'callback', call, claims, result: kind === 'expiry' ? undefined : {} });
    if (kind === 'yes') this.yeses++;
    this.accept({
      kind: 'decision',
      waitId,
      call,
      shown,
      claims,
      decision: kind === 'expiry' ? undefined : { approved: kind === 'yes' },
    });
  }

  context = {
    db,
    problems: new Map(),
    spending: { isOverBudget: async () => false },
    jobs: { retryFailed: async () => {} },
    outages: { call: (_dependency, _caller, call) => call() },
    bus: {
      listen: () => () => {},
      notify() {},
      ask: async (query, { name, wait, tool, beforeSeq }) => {
        if (query === 'input.ended') return {};
        if (query === 'approvals.withdraw') {
          const withdrawn = this.waits.filter(
            ({ isOpen, call, afterSeq }) => isOpen && call.name === tool && afterSeq < beforeSeq,
          );
          for (const one of withdrawn) one.isOpen = false;
          return withdrawn.map(({ name: id, shown: args }) => ({ id, args }));
        }
        if (!this.waits.some((known) => known.name === name))
          this.waits.push({ ...wait, name, isOpen: true });
        return { id: name };
      },
    },
  };

  async work(app, { crashAt, cancelAt }) {
    let commits = 0;
    while (this.lane.length > 0) {
      const [data, aborter] = [this.lane[0], new AbortController()];
      const commit = async (write) => {
        const number = commits++;
        if (number === cancelAt) await cancelInputs(db, this.ref, this.#seq);
        if (number === crashAt) {
          this.hasCrashed = true;
          aborter.abort(new Crash());
        }
        aborter.signal.throwIfAborted();
        const publish = async (type, told) => {
          if (type === 'turn.ended') {
            expect(this.outcomes.has(told.messageId)).toBe(false);
            this.outcomes.set(told.messageId, told.outcome);
          }
          if (type === 'inputs.kept') for (const input of told.inputs) this.accept(input);
        };
        return db.transaction((tx) => write(Object.assign(tx, { publish, measure() {}, afterCommit() {} })));
      };
      const complete = async (write, _failure, upToSeq = data.seq) => {
        await commit(write);
        this.lane = this.lane.filter(({ seq }) => seq > upToSeq);
      };
      // The rest of a burst arrives once the turn has taken a step.
      const behind = (_limit, skipped) => (commits > 1 ? this.lane.slice(1 + skipped) : []);
      const task = {
        data,
        log,
        fact: { attempts: 1, receivedAt: Date.now() },
        signal: aborter.signal,
        commit,
        checkpoint: commit,
        complete,
        behind,
        holdBack: (waiting) => waiting,
      };
      await inputHandler({ use: (_name, _version, work) => work(app) }, this.context)
        .run(task)
        .catch((error) => error instanceof Crash || Promise.reject(error));
    }
  }
}

const ARGS = { clerk: { request: 'Do it.' }, withdraw_approval: { tool: 'refund' } };

/** Returns the session with its log, the runs of its tools, and all that its models were sent. */
async function play(name, happenings) {
  const session = new Session(name);
  let prompts = '';
  for (const happening of happenings) {
    const { server, spoken } = Object.values(ALL)[happening.provider];
    const steps = [...happening.steps];
    server.script = (asked) => {
      prompts += JSON.stringify(asked);
      const calls = steps.shift()?.map((name) => ({ name, args: ARGS[name] ?? {} }));
      return !calls && happening.isModelDenied
        ? { status: 403 }
        : spoken({ thought: 'hmm', text: 'Well.', calls });
    };
    session.happen(happening);
    await session.work(APPS[happening.provider], happening);
    expect(server.refusals.splice(0)).toEqual([]);
  }
  const events = await readPage(db, sessionKey(session.ref), 0, 10_000);
  return { session, events, prompts, ran: runs.splice(0) };
}

/** Each returns how many cases it has checked, so that none passes for want of any. */
const INVARIANTS = {
  'each input has one outcome, in order'({ session }) {
    expect([...session.outcomes.keys()]).toEqual([...session.owed.keys()]);
    return session.owed.size;
  },
  'a tool that is not idempotent runs once for a call, and one that needs a yes only with one'({
    session,
    ran,
  }) {
    const keys = ran.filter(({ name }) => name !== 'find').map(({ key }) => key);
    expect(keys).toEqual([...new Set(keys)]);
    const refunds = ran.filter(({ name }) => name === 'refund').length;
    expect(refunds).toBeLessThanOrEqual(session.yeses);
    return refunds;
  },
  'no tool runs, and no hand-off happens, that a hook forbids'({ events, ran }) {
    expect(ran.filter(({ name, role }) => isForbidden(name, role))).toEqual([]);
    const forbidden = exchangesOf(events).filter(({ response }) => response?.response.forbidden);
    expect(forbidden.filter(({ responseEvent }) => responseEvent.actions.escalate)).toEqual([]);
    return forbidden.filter(({ call }) => call.name === 'handoff').length;
  },
  'a message acts under its own claims'({ session: { outcomes, owed } }) {
    const merged = [...outcomes].filter(([, { mergedInto }]) => mergedInto);
    for (const [id, { mergedInto }] of merged)
      expect(owed.get(id).claims).toEqual(owed.get(mergedInto).claims);
    return merged.length;
  },
  'what the model is told about a call is what happened'({ session, events, ran }) {
    const exchanges = exchangesOf(events.flatMap(forModel)).filter(({ call }) =>
      tools.some(({ name }) => name === call.name),
    );
    for (const exchange of exchanges) {
      const told = JSON.stringify(exchange.response.response);
      const hasRun = ran.some(({ key }) => key === callKey(exchange));
      if (/Not run|forbidden/.test(told)) expect(hasRun, told).toBe(false);
      if (told.includes('"ran"')) expect(ran.map(({ name }) => name)).toContain(exchange.call.name);
      if (told.includes('interrupted')) expect(hasRun || session.hasCrashed).toBe(true);
    }
    return exchanges.filter(({ response }) =>
      response.response.error?.includes('before this call had started'),
    ).length;
  },
  'a model sees no message that the hook forgot or failed on, and the log has none that it forgot'({
    events,
    prompts,
  }) {
    expect(prompts).not.toMatch(/"secret"|"broken"/);
    const forgotten = events.filter((event) => marksOf(event).screening?.verdict === 'forgotten');
    expect(JSON.stringify(forgotten.map(({ content }) => content))).not.toContain('secret');
    return forgotten.length;
  },
  'what the hook assigns is committed, and never twice'({ events }) {
    const counts = events.flatMap(({ actions }) => actions?.stateDelta?.screened ?? []);
    expect(counts).toEqual(counts.map((_, place) => place + 1));
    return counts.length;
  },
  'a trigger that fails sends nothing'({ session: { outcomes, owed } }) {
    const failed = [...outcomes].filter(([id, { error }]) => error && owed.get(id).kind === 'trigger');
    expect(failed.filter(([, { reply }]) => reply)).toEqual([]);
    return failed.length;
  },
};

test('any interleaving gives prompts that every provider takes, and keeps every invariant', async () => {
  const checked = Object.fromEntries(Object.keys(INVARIANTS).map((name) => [name, 0]));
  let sessions = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(Happening, { minLength: 4, maxLength: 10 }), async (happenings) => {
      const played = await play(`s${sessions++}`, happenings);
      for (const [name, check] of Object.entries(INVARIANTS)) checked[name] += check(played);
    }),
    { seed: Number(process.env.SEED ?? 13), numRuns: Number(process.env.RUNS ?? 80), endOnFailure: true },
  );
  expect(Object.keys(checked).filter((name) => checked[name] === 0)).toEqual([]);
}, 600_000);

describe('the end of a hand-off', () => {
  const message = (claims) => ({ kind: 'message', parts: [{ text: 'oi' }], claims });
  const timeOut = { kind: 'handback', why: 'timed_out', quietSince: 0 };

  /** Takes these inputs after a hand-off and a guest's message, and gives each later outcome with its kind of input. */
  async function outcomesAfter(inputs, crashAt) {
    const session = new Session(`ended ${randomUUID()}`);
    const [{ server, spoken }] = Object.values(ALL);
    const calls = [{ name: 'find', args: {} }];
    server.script = ({ results }) => spoken({ text: 'Well.', calls: results.length > 0 ? undefined : calls });
    for (const input of [{ kind: 'handoff', at: 0 }, message({ role: 'guest' }), ...inputs])
      session.accept(input);
    await session.work(APPS[0], { crashAt });
    return [...session.outcomes].slice(1).map(([id, { status }]) => `${session.owed.get(id).kind} ${status}`);
  }

  test("is followed by one answer under the user's claims, wherever a worker crashes", async () => {
    for (let crashAt = 0; crashAt < 9; crashAt++) {
      runs.length = 0;
      expect(await outcomesAfter([timeOut, timeOut], crashAt)).toEqual(['followUp answered']);
      expect(new Set(runs.splice(0).map(({ role }) => role))).toEqual(new Set(['guest']));
    }
  });

  test("does not come by the clock if a person's reply came first", async () => {
    expect(await outcomesAfter([{ kind: 'reply', text: 'Here.' }, timeOut, message()])).toEqual([
      'reply answered',
      'message handed_off',
    ]);
  });

  test.each([message(), { kind: 'reply', text: 'Here.' }])(
    'needs no follow-up if a $kind comes just after it',
    async (input) => {
      expect(await outcomesAfter([timeOut, input])).toEqual([`${input.kind} answered`, 'followUp merged']);
    },
  );
});
