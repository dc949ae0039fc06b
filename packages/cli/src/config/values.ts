// The schemas that the parts of a config share.
import { isBlank } from '@recado/text';
import { z } from 'zod';

/** The longest wait that a timer can hold is about 24 days. */
export const MAX_SECONDS = 20 * 24 * 3_600;

export const Words = z.string().refine((text) => !isBlank(text), 'must not be blank');
export const Seconds = z.number().positive().max(MAX_SECONDS);
export const WebAddress = z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// address' });

const isFunction = (value: unknown): boolean => typeof value === 'function';
export const Code = z.custom<() => never>(isFunction, 'must be a function');
export const orCode = <Value>(type: string): z.ZodType<Value> =>
  z.custom<Value>((value) => typeof value === type || isFunction(value), `must be a ${type} or a function`);

export const distinct = <Item>(name: keyof Item & string): [(items: Item[]) => boolean, string] => [
  (items) => new Set(items.map((item) => item[name])).size === items.length,
  `two entries have the same ${name}`,
];

/** Chooses the schema by whether the object has `key`, since a union's error would only say that it matches neither. */
export const byKey = <With, Without>(
  key: string,
  withKey: z.ZodType<With>,
  without: z.ZodType<Without>,
): z.ZodType<With | Without> =>
  z.looseObject({}).transform((object, context) => {
    const parsed = (key in object ? withKey : without).safeParse(object);
    for (const { path, message } of parsed.error?.issues ?? [])
      context.addIssue({ code: 'custom', path, message });
    return parsed.data ?? z.NEVER;
  });
