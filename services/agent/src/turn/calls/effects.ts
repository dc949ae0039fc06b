// What a tool asks for through its context: state updates, triggers, choices and files. They commit with its result, or not at all.
import {
  Choices,
  Id,
  MAX_FILES_PER_REPLY,
  MAX_TRIGGER_CHARS,
  Moment,
  NewFile,
  type WaitChange,
} from '@recado/contracts';
import type { ToolContext } from '@recado/sdk';
import { isBlank } from '@recado/text';
import { z } from 'zod';
import type { Update } from '../../sessions/state.ts';

const Time = z.preprocess((at) => (typeof at === 'string' ? at : new Date(at as number).toJSON()), Moment);

const Trigger = z
  .object({
    id: Id,
    at: Time,
    text: z
      .string()
      .max(MAX_TRIGGER_CHARS)
      .refine((text) => !isBlank(text), 'must not be blank'),
    expiresAt: Time.optional(),
    channel: Id.optional(),
  })
  .refine(({ at, expiresAt = at }) => expiresAt >= at, 'expiresAt must not be before at');

const isBytes = (data: unknown): data is ArrayBuffer =>
  data instanceof Uint8Array || data instanceof ArrayBuffer;

const ToolFile = NewFile.extend({
  data: z.preprocess(
    (data) => (isBytes(data) ? Buffer.from(data).toString('base64') : data),
    NewFile.shape.data,
  ),
});

let lastChange = 0;

/** The time, but never the same twice, so that this process's changes to a wait keep their order. */
export function changeTime(): number {
  lastChange = Math.max(Date.now(), lastChange + 1);
  return lastChange;
}

export class Effects implements Pick<ToolContext, 'update' | 'schedule' | 'unschedule' | 'offer' | 'attach'> {
  readonly updates: Update[] = [];
  readonly changes: WaitChange[] = [];
  readonly files: NewFile[] = [];
  choices?: Choices;

  /** `filesBefore` is how many the turn's reply already has. */
  constructor(private readonly filesBefore: number = 0) {}

  update: ToolContext['update'] = (name, change) => {
    if (typeof change !== 'function') throw new Error('context.update takes a key and a function');
    this.updates.push({ name: checked('update', z.string(), name), change: change as Update['change'] });
  };

  schedule: ToolContext['schedule'] = (trigger) => {
    const { id: name, at: dueAt, ...rest } = checked('schedule', Trigger, trigger);
    this.changes.push({ kind: 'trigger', name, changedAt: changeTime(), trigger: { ...rest, dueAt } });
  };

  unschedule: ToolContext['unschedule'] = (id) => {
    this.changes.push({ kind: 'trigger', name: checked('unschedule', Id, id), changedAt: changeTime() });
  };

  offer: ToolContext['offer'] = (choices) => {
    this.choices = checked('offer', Choices, choices);
  };

  attach: ToolContext['attach'] = (file) => {
    if (this.filesBefore + this.files.length >= MAX_FILES_PER_REPLY)
      throw new Error(`context.attach: a reply may have ${MAX_FILES_PER_REPLY} files`);
    this.files.push(checked('attach', ToolFile, file));
  };
}

function checked<Value>(method: string, schema: z.ZodType<Value>, given: unknown): Value {
  const { data, error } = schema.safeParse(given);
  if (!error) return data;
  const faults = error.issues.map(({ path, message }) => [...path, message].join(' '));
  throw new Error(`context.${method}: ${faults.join('; ')}`);
}
