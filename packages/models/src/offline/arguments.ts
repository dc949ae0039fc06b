import type { JsonObject } from '@recado/contracts';
import type { ToolDeclaration } from '../chat.ts';
import { bestMatches } from './match.ts';

interface Schema {
  type?: string;
  enum?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

/** Fills a tool's required parameters from the message, or its first text parameter if none is required. */
export function argumentsFor(tool: ToolDeclaration, message: string): JsonObject {
  const numbers = (message.match(/-?\d+(\.\d+)?/g) ?? []).map(Number);

  function valueFor(schema: Schema = {}): unknown {
    if (schema.enum) return bestMatches(message, schema.enum, String)[0] ?? schema.enum[0];
    if (schema.type === 'number' || schema.type === 'integer') return numbers.shift() ?? 1;
    if (schema.type === 'boolean') return false;
    if (schema.type === 'array') return [valueFor(schema.items)];
    if (schema.type !== 'object') return message;

    const { properties = {}, required = [] } = schema;
    const texts = Object.keys(properties).filter((name) => properties[name]?.type === 'string');
    const names = required.length > 0 ? required : texts.slice(0, 1);
    return Object.fromEntries(names.map((name) => [name, valueFor(properties[name])]));
  }

  return valueFor({ ...tool.parameters, type: 'object' }) as JsonObject;
}
