// What a tool asks for through its context: state updates, triggers and choices. They commit with its result, or not at all.
import { Choices, Id, MAX_TRIGGER_CHARS, Moment, type WaitChange } from '@recado/contracts';
import type { ToolContext } from '@recado/sdk';
import { isBlank } from '@recado/text';
import { z } from 'zod';
import type { Update } from '../../sessions/state.ts';

const Trigger = z.object({
  id: Id,
  at: z.preprocess((at) => (typeof at === 'string' ? at : new Date(at as number).toJSON()), Moment),
  text: z
    .string()
    .max(MAX_TRIGGER_CHARS)
    .refine((text) => !isBlank(text), 'must not be blank'),
});

let lastChange = 0;

/** The time, but never the same twice, so that this process's changes to a wait keep their order. */
export function changeTime(): number {
  lastChange = Math.max(Date.now(), lastChange + 1);
  return lastChange;
}

export class Effects implements Pick<ToolContext, 'update' | 'schedule' | 'unschedule' | 'offer'> {
  readonly updates: Update[] = [];
  readonly changes: WaitChange[] = [];
  choices?: Choices;

  update: ToolContext['update'] = (name, change) => {
    if (typeof change !== 'function') throw new Error('context.update takes a key and a function');
    this.updates.push({ name: checked('update', z.string(), name), change: change as Update['change'] });
  };

  schedule: ToolContext['schedule'] = (trigger) => {
    const { id: name, at: dueAt, text } = checked('schedule', Trigger, trigger);
    this.changes.push({ kind: 'trigger', name, changedAt: changeTime(), trigger: { text, dueAt } });
  };

  unschedule: ToolContext['unschedule'] = (id) => {
    this.changes.push({ kind: 'trigger', name: checked('unschedule', Id, id), changedAt: changeTime() });
  };

  offer: ToolContext['offer'] = (choices) => {
    this.choices = checked('offer', Choices, choices);
  };
}

function checked<Value>(method: string, schema: z.ZodType<Value>, given: unknown): Value {
  const { data, error } = schema.safeParse(given);
  if (!error) return data;
  const faults = error.issues.map(({ path, message }) => [...path, message].join(' '));
  throw new Error(`context.${method}: ${faults.join('; ')}`);
}
