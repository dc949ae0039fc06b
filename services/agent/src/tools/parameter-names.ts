// A parameter whose name a provider would refuse, such as `x-request-id`, gets an alias that only the model sees.
import { isJsonObject, type JsonObject } from '@recado/contracts';

const ALLOWED = /^[A-Za-z_]\w{0,63}$/;
/** Leaves room for a number that tells two names apart. */
const MAX_STEM_CHARS = 60;
/** The keywords whose schemas describe the same object as their parent. */
const SAME_OBJECT = ['allOf', 'anyOf', 'oneOf', 'if', 'then', 'else', 'not'];

type Names = ReadonlyMap<string, string>;

interface PortableParameters {
  parameters: JsonObject;
  withOwnNames(args: unknown): unknown;
  /** Rewrites a validation error to use the aliases that the model knows. */
  withOfferedNames(fault: string): string;
}

export function portableParameters(schema: JsonObject): PortableParameters {
  const offered = offeredNames(Object.keys(schema.properties ?? {}));
  const own: Names = new Map([...offered].map(([name, other]) => [other, name]));
  return {
    parameters:
      offered.size > 0 ? (withRefsRenamed(renamedIn(schema, offered), offered) as JsonObject) : schema,
    withOwnNames: (args) => (own.size > 0 && isJsonObject(args) ? withKeys(args, own) : args),
    withOfferedNames: (fault) =>
      fault.replace(/^[^:./]+|(?<=')[^']+(?=')/g, (name) => offered.get(name) ?? name),
  };
}

function offeredNames(names: string[]): Names {
  const taken = new Set(names);
  const offered = new Map<string, string>();
  for (const name of names.filter((name) => !ALLOWED.test(name))) {
    const letters = name.normalize('NFKD').replace(/\p{M}/gu, '').replace(/\W+/g, '_');
    const stem = letters.replace(/^(?![A-Za-z_])/, '_').slice(0, MAX_STEM_CHARS);
    let other = stem;
    for (let number = 2; taken.has(other); number++) other = `${stem}${number}`;
    taken.add(other);
    offered.set(name, other);
  }
  return offered;
}

const withKeys = (object: JsonObject, names: Names): JsonObject =>
  Object.fromEntries(Object.entries(object).map(([key, field]) => [names.get(key) ?? key, field]));

function renamedIn(schema: unknown, names: Names): unknown {
  if (Array.isArray(schema)) return schema.map((branch) => renamedIn(branch, names));
  if (!isJsonObject(schema)) return schema;
  const fields = Object.entries(schema).map(([keyword, field]) => {
    if (keyword === 'properties' && isJsonObject(field))
      return [keyword, withKeys(titled(field, names), names)];
    if (keyword === 'required' && Array.isArray(field))
      return [keyword, field.map((name) => names.get(name) ?? name)];
    return [keyword, SAME_OBJECT.includes(keyword) ? renamedIn(field, names) : field];
  });
  return Object.fromEntries(fields);
}

/** Keeps the original name as `title`, because the tool's description may use it and the alias may not resemble it. */
const titled = (properties: JsonObject, names: Names): JsonObject =>
  Object.fromEntries(
    Object.entries(properties).map(([name, property]) => [
      name,
      names.has(name) && isJsonObject(property) ? { title: name, ...property } : property,
    ]),
  );

function withRefsRenamed(schema: unknown, names: Names): unknown {
  return JSON.parse(JSON.stringify(schema), (key, field) =>
    key === '$ref' && typeof field === 'string'
      ? field.replace(/(?<=^#\/properties\/)[^/]+/, (name) => names.get(name) ?? name)
      : field,
  );
}
