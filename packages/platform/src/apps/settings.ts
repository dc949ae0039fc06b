// Reads settings by their template's JSON Schema. A path is the names that lead to a setting, joined with dots.
import { isJsonObject, type JsonObject } from '@recado/contracts';

const propertiesOf = (schema: unknown): JsonObject | undefined =>
  isJsonObject(schema) && isJsonObject(schema.properties) ? schema.properties : undefined;

/**
 * The settings that have this mark. A list, a record or a union with the mark anywhere inside has it as a whole. So
 * has an object whose other keys have it. If that is the root, there is no path, and the result is undefined.
 */
export function pathsMarked(root: JsonObject, mark: 'secret' | 'admin'): string[] | undefined {
  const hasMark = (schema: unknown): boolean => {
    const text = JSON.stringify(schema);
    return text.includes(`"${mark}":true`) || (text.includes('"$ref":') && schema !== root && hasMark(root));
  };
  const within = (schema: unknown): string[] | undefined => {
    const { properties = {}, $defs: _, ...own } = isJsonObject(schema) ? schema : {};
    if (hasMark(own)) return undefined;
    return Object.entries(properties as JsonObject).flatMap(
      ([name, inner]) => within(inner)?.map((path) => `${name}.${path}`) ?? name,
    );
  };
  return within(root);
}

/** zod drops what an object does not declare, which would hide a mistyped name. */
export function unknownPaths(schema: unknown, settings: unknown): string[] {
  if (!isJsonObject(schema)) return [];
  if (Array.isArray(settings))
    return settings.flatMap((item, at) => unknownPaths(schema.items, item).map((path) => `${at}.${path}`));
  const properties = propertiesOf(schema);
  if (!properties || !isJsonObject(settings)) return [];
  return Object.entries(settings).flatMap(([name, value]) => {
    if (Object.hasOwn(properties, name))
      return unknownPaths(properties[name], value).map((path) => `${name}.${path}`);
    return schema.additionalProperties ? [] : name;
  });
}

/** The object that holds a path's setting, if there is one, and the setting's name in it. */
function locate(settings: JsonObject, path: string): [JsonObject | undefined, string] {
  if (Object.hasOwn(settings, path) || !path.includes('.')) return [settings, path];
  const [first = '', ...rest] = path.split('.');
  const inner = Object.hasOwn(settings, first) && settings[first];
  return isJsonObject(inner) ? locate(inner, rest.join('.')) : [undefined, path];
}

/** Gives the values at these paths, by path, and a copy of the settings without them. A null counts as no value. */
export function takeOut(settings: JsonObject, paths: string[]): { taken: JsonObject; rest: JsonObject } {
  const taken: JsonObject = {};
  const rest: JsonObject = structuredClone(settings);
  for (const path of paths) {
    const [holder, name] = locate(rest, path);
    if (!holder || !Object.hasOwn(holder, name)) continue;
    if (holder[name] !== null) taken[path] = holder[name];
    delete holder[name];
  }
  return { taken, rest };
}

/** Adds the values, given by path, that the settings leave out. One whose enclosing object is left out stays out. */
export function fillIn(settings: JsonObject, values: JsonObject): JsonObject {
  const filled = structuredClone(settings);
  for (const [path, value] of Object.entries(values)) {
    const [holder, name] = locate(filled, path);
    if (holder && !Object.hasOwn(holder, name)) holder[name] = value;
  }
  return filled;
}
