// Reads a template's JSON Schema for its form. A path is the names that lead to a setting, joined with dots.
import type { JsonObject, TemplateForm } from '@recado/contracts';

export interface Schema {
  type?: string | string[];
  title?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  format?: string;
  pattern?: string;
  maxLength?: number;
  properties?: Record<string, Schema>;
  additionalProperties?: unknown;
  required?: string[];
  items?: Schema;
  prefixItems?: unknown;
  anyOf?: Schema[];
  $ref?: string;
  $defs?: Record<string, Schema>;
}

export interface Setting {
  kind: 'text' | 'number' | 'boolean' | 'choice' | 'group' | 'list' | 'json';
  schema: Schema;
  name: string;
  path: string;
  label: string;
  isRequired: boolean;
  isNullable: boolean;
}

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const pathTo = (outer: string, name: string): string => (outer ? `${outer}.${name}` : name);

/** Makes "Phone number id" of `phoneNumberId`. */
const inWords = (name: string): string =>
  name
    .replace(/(?<=[a-z\d])[A-Z](?![A-Z])/g, (letter) => ` ${letter.toLowerCase()}`)
    .replace(/(?<=[a-z\d])(?=[A-Z])|_/g, ' ')
    .replace(/^./, (letter) => letter.toUpperCase());

function kindOf(schema: Schema): Setting['kind'] {
  const { type, properties, additionalProperties, items, prefixItems } = schema;
  if (schema.enum) return 'choice';
  if (type === 'string') return 'text';
  if (type === 'number' || type === 'integer') return 'number';
  if (type === 'boolean') return 'boolean';
  if (properties && !additionalProperties) return 'group';
  return items && !prefixItems ? 'list' : 'json';
}

/** Follows a reference, and takes null out of a choice between null and one other type. */
function simplified(root: Schema, { $ref, ...own }: Schema): Pick<Setting, 'schema' | 'isNullable'> {
  const schema = { ...($ref === '#' ? root : root.$defs?.[$ref?.split('/').at(-1) ?? '']), ...own };
  const { anyOf = [schema.type ?? []].flat().map((type): Schema => ({ type })), type: _, ...rest } = schema;
  const [other, ...more] = anyOf.filter(({ type }) => type !== 'null');
  if (anyOf.length !== 2 || !other || more.length > 0) return { schema, isNullable: false };
  return { schema: { ...simplified(root, other).schema, ...rest }, isNullable: true };
}

function toSetting(
  form: TemplateForm,
  given: Schema,
  outer: string,
  name: string,
  isRequired: boolean,
): Setting {
  const { schema, isNullable } = simplified(form.schema, given);
  const path = pathTo(outer, name);
  const label = schema.title ?? inWords(name);
  return { kind: kindOf(schema), schema, name, path, label, isRequired, isNullable };
}

export const rootOf = (form: TemplateForm): Setting => ({
  ...toSetting(form, form.schema, '', '', true),
  label: 'Settings',
});

export const membersOf = (form: TemplateForm, { schema, path }: Setting): Setting[] =>
  Object.entries(schema.properties ?? {}).map(([name, inner]) =>
    toSetting(form, inner, path, name, schema.required?.includes(name) ?? false),
  );

export const itemOf = (form: TemplateForm, { schema, path, label }: Setting, at: number): Setting => ({
  ...toSetting(form, schema.items ?? {}, path, `${at}`, true),
  label: `${label} ${at + 1}`,
});

const BLANKS: Partial<Record<Setting['kind'], unknown>> = { group: {}, list: [], boolean: false };

/**
 * What the form shows, as it is sent. A required box that nobody touched is false, and a required list is empty. A
 * setting that the template no longer has is dropped. A secret that was left alone stays out, and so is kept.
 */
export function asShown(form: TemplateForm, given: unknown, setting = rootOf(form)): unknown {
  const { kind, path, isRequired, isNullable } = setting;
  if (given === undefined && (!isRequired || form.secretPaths.includes(path))) return undefined;
  const value = given === undefined ? (isNullable ? null : BLANKS[kind]) : given;
  if (kind === 'list' && Array.isArray(value))
    return value.map((item, at) => asShown(form, item, itemOf(form, setting, at)));
  if (kind !== 'group' || !isObject(value)) return value;
  const members = membersOf(form, setting).map((one) => [one.name, asShown(form, value[one.name], one)]);
  return Object.fromEntries(members.filter(([, inner]) => inner !== undefined));
}

/** The labels that lead to a setting, or its path if the template has no such setting. */
export function labelAt(form: TemplateForm | undefined, path: string): string {
  const find = (form: TemplateForm, outer: Setting): string[] => {
    const member = membersOf(form, outer).find((one) => `${path}.`.startsWith(`${one.path}.`));
    return member ? [member.label, ...find(form, member)] : [];
  };
  return (form && find(form, rootOf(form)).join(' › ')) || path;
}

/** What a refusal says of each setting, by path. It names them as in `settings.fee: Too big; settings.name: …`. */
export function faultsIn(refusal = ''): Map<string, string> {
  const [, forbidden] = /^Only an admin may change settings\.(.*)\.$/.exec(refusal) ?? [];
  if (forbidden) return new Map([[forbidden, 'Only an admin may change it.']]);
  const faults = refusal.matchAll(/(?:^|; )settings\.(.+?): (.*?)\.?(?=; settings[.:]|$)/gs);
  return new Map(
    [...faults].map(([, path = '', fault = '']) => [
      path,
      fault.endsWith('received undefined') ? 'It is missing.' : `${fault}.`,
    ]),
  );
}
