// Repairs common mistakes in a model's arguments, guided by the tool's schema, before they are validated.
import { decodeJson, isJsonObject, type JsonObject } from '@recado/contracts';

interface Schema {
  type?: string | string[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

/** The object that a value is, or holds as JSON text. */
export function asObject(value: unknown): JsonObject | undefined {
  if (isJsonObject(value)) return value;
  return typeof value === 'string' ? asObject(parsed(value)) : undefined;
}

export function normalizeArguments(given: unknown, schema: Schema): unknown {
  if (given === null || given === undefined || given === '') return {};
  const args = asObject(Array.isArray(given) && given.length === 1 ? given[0] : given);
  if (args) return normalized(unwrapped(args, schema), schema);
  // Broken JSON must not be taken below as the value of the only required parameter.
  if (typeof given === 'string' && given.trimStart().startsWith('{'))
    throw new Error('Invalid arguments. They are not valid JSON.');

  const [only, ...others] = schema.required ?? [];
  return only && others.length === 0 ? normalized({ [only]: given }, schema) : given;
}

/** Unwraps `{ args: {...} }` and the like: a single key that is not a parameter, around the real parameters. */
function unwrapped(args: JsonObject, schema: Schema): JsonObject {
  const [key, ...others] = Object.keys(args);
  const { properties } = schema;
  if (key === undefined || others.length > 0 || !properties || Object.hasOwn(properties, key)) return args;
  const inner = asObject(args[key]);
  return inner ? unwrapped(inner, schema) : args;
}

function normalized(value: unknown, schema: Schema): unknown {
  const types = allowedTypes(schema);
  if (types.length > 0 && !types.includes('string') && typeof value === 'string') {
    const meant = parsed(value);
    return meant === undefined || typeof meant === 'string' ? value : normalized(meant, schema);
  }
  if (types.every((type) => type === 'string') && types.length > 0 && typeof value === 'number')
    return String(value);
  if (Array.isArray(value)) return value.map((item) => normalized(item, schema.items ?? {}));
  if (!isJsonObject(value)) return value;

  const fields = Object.entries(value).flatMap(([name, field]) => {
    const property = schema.properties?.[name];
    if (!property) return [[name, field]];
    const meansAbsent =
      field === null && !allowedTypes(property).includes('null') && !schema.required?.includes(name);
    return meansAbsent ? [] : [[name, normalized(field, property)]];
  });
  return Object.fromEntries(fields);
}

function allowedTypes({ type = [], anyOf = [], oneOf = [] }: Schema): string[] {
  return [type, ...[...anyOf, ...oneOf].map(allowedTypes)].flat();
}

function parsed(text: string): unknown {
  try {
    return decodeJson(text);
  } catch {
    return undefined;
  }
}
