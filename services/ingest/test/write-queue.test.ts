import { EventEmitter } from 'node:events';
import { setImmediate as settle } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import {
  FEWEST_AT_ONCE,
  MOST_AT_ONCE,
  NEWEST_FIRST_MS,
  SLOW_MS,
  WriteQueue,
} from '../src/api/write-queue.ts';

const FIRST_USERS = Array.from({ length: MOST_AT_ONCE }, (_, user) => `${user}`);

/** A queue whose places are all taken, by `FIRST_USERS`. */
function fullQueue() {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => vi.useRealTimers());
  const queue = new WriteQueue();
  const started = [];
  const ends = new Map();
  function ask(user, name = user, closed = false) {
    const response = Object.assign(new EventEmitter(), { closed });
    const write = () => {
      started.push(name);
      return new Promise((resolve, reject) => ends.set(name, { resolve, reject }));
    };
    const result = queue.run(response, { app: 'shop', user }, write).catch((error) => error.message);
    return { result, leave: () => response.emit('close') };
  }
  async function end(...names) {
    for (const name of names) {
      ends.get(name).resolve(name);
      await settle();
    }
  }
  for (const user of FIRST_USERS) ask(user);
  expect(started.splice(0)).toHaveLength(MOST_AT_ONCE);
  return { ask, end, ends, started };
}

test('while no client gives up, the first to come is the first served', async () => {
  const { ask, end, started } = fullQueue();
  const [ana] = ['ana', 'bia', 'caio'].map((user) => ask(user));
  await settle();
  expect(started).toEqual([]);

  await end('0', 'ana');
  expect(started).toEqual(['ana', 'bia']);
  expect(await ana.result).toBe('ana');
});

test('a write whose client has left never runs, and the newest then go first', async () => {
  const { ask, end, started } = fullQueue();
  const [, bia] = ['ana', 'bia', 'caio'].map((user) => ask(user));
  bia.leave();
  const gone = ask('davi', 'davi', true);
  ask('bia', 'bia again');

  await end('0', '1', '2', '3');
  expect(started).toEqual(['bia again', 'caio', 'ana']);
  expect(await Promise.all([bia.result, gone.result])).toEqual(Array(2).fill('The client has gone.'));
});

test('the first to come is served first again, once no client has given up for a while', async () => {
  const { ask, end, started } = fullQueue();
  const [, bia] = ['ana', 'bia', 'caio'].map((user) => ask(user));
  bia.leave();
  vi.advanceTimersByTime(NEWEST_FIRST_MS);
  await end(...FIRST_USERS);
  expect(started).toEqual(['ana', 'caio']);
});

test("a user's writes run one at a time, in their order even when the newest go first", async () => {
  const { ask, end, started } = fullQueue();
  ask('bia');
  const [, second] = ['first', 'second', 'third'].map((name) => ask('ana', name));
  second.leave();
  await end('0', '1', '2');
  ask('ana', 'fourth');
  expect(started).toEqual(['first', 'bia']);

  await end('first', 'third');
  expect(started).toEqual(['first', 'bia', 'third', 'fourth']);
});

test('fewer run at once while writes are slow, and more again when they are quick', async () => {
  const { ask, end, started } = fullQueue();
  for (let user = 0; user < 100; user++) ask(`later ${user}`);
  vi.advanceTimersByTime(SLOW_MS + 1);
  await end(...FIRST_USERS);
  expect(started).toHaveLength(FEWEST_AT_ONCE);

  await end(...started.splice(0));
  expect(started).toHaveLength(2 * FEWEST_AT_ONCE);
});

test('a write that fails gives up its place, and one that has started outlives its client', async () => {
  const { ask, ends, end } = fullQueue();
  const ana = ask('ana');
  ends.get('0').reject(new Error('The database is away'));
  await settle();
  ana.leave();
  await end('ana');
  expect(await ana.result).toBe('ana');
});
