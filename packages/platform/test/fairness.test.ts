import { expect, test } from 'vitest';
import { Fairness } from '../src/work/fairness.ts';

/** Adds jobs, each as [second, name, claimant], and gives their names in the order in which BullMQ would run them. */
function orderOf(jobs) {
  const fairness = new Fairness();
  return jobs
    .map(([second, name, claimant], at) => {
      const own = { app: name, owner: `user ${at}`, lane: `lane ${at}`, isBulk: false, ...claimant };
      return { name, priority: fairness.priorityOf(own, 1e9 + second * 1000) ?? 0 };
    })
    .sort((a, b) => a.priority - b.priority)
    .map(({ name }) => name)
    .join('');
}
const times = (count, job) => Array(count).fill(job);

test('two busy apps take turns', () => {
  expect(orderOf([...times(8, [0, 'a']), ...times(5, [0, 'b'])])).toBe('aabbabababaaa');
});

test('a busy app is overtaken only for a while', () => {
  expect(orderOf([...times(6, [0, 'a']), ...times(4, [60, 'b'])])).toBe('aabbaaaabb');
});

test('bulk work yields, even to a busy app', () => {
  expect(orderOf([[0, 'x', { isBulk: true }], ...times(2_000, [5, 'a'])]).at(-1)).toBe('x');
});
