// Turns a stored version into an app's config. Settings are only ever parsed, and passed to the template's function.
import { isJsonObject, type JsonObject, type StoredVersion } from '@recado/contracts';
import type { AppConfig, Template } from '@recado/sdk';
import { messageOf } from '@recado/text';
import { z } from 'zod';
import { StartupError } from '../lifecycle.ts';
import type { SecretKeys } from './secrets.ts';
import { fillIn, pathsMarked } from './settings.ts';

interface TemplateDescription {
  /** JSON Schema. */
  schema: JsonObject;
  secretPaths: string[];
  adminPaths: string[];
}

/** Shorter values would blank out ordinary words and numbers. */
const MIN_REDACTED_CHARS = 4;

export class Templates {
  readonly #byName: Map<string, Template>;
  readonly #descriptions = new Map<string, TemplateDescription>();

  constructor(
    templates: Record<string, Template>,
    /** Checks what a template returns. */
    private readonly appSchema: z.ZodType<AppConfig>,
    readonly keys: SecretKeys,
  ) {
    this.#byName = new Map(Object.entries(templates));
    for (const [name, template] of this.#byName) this.#descriptions.set(name, describe(name, template));
  }

  get descriptions(): ReadonlyMap<string, TemplateDescription> {
    return this.#descriptions;
  }

  /** Gives `use` the app's config. An error of either names what is wrong, and holds none of the secrets. */
  async open<T>(app: string, stored: StoredVersion, use: (config: AppConfig) => T | Promise<T>): Promise<T> {
    const secrets = this.keys.open(app, stored.secrets);
    try {
      return await use(this.#toConfig(stored.template, fillIn(stored.settings, secrets)));
    } catch (error) {
      throw new Error(this.redact(app, stored, messageOf(error)));
    }
  }

  /** The text without this version's secrets. */
  redact(app: string, { secrets }: StoredVersion, text: string): string {
    return textsIn(this.keys.open(app, secrets)).reduce(
      (rest, secret) => rest.replaceAll(secret, '[secret]'),
      text,
    );
  }

  #toConfig(name: string, settings: JsonObject): AppConfig {
    const template = this.#byName.get(name);
    if (!template) throw new Error(`The config has no template "${name}"`);
    return parse(
      this.appSchema,
      template.app(parse(template.settings, settings, 'settings')),
      "the template's app",
    );
  }
}

function describe(name: string, { settings }: Template): TemplateDescription {
  const schema = z.toJSONSchema(settings, {
    io: 'input',
    unrepresentable: 'any',
    // The config may import another copy of zod, which keeps its schemas' marks to itself.
    override: ({ zodSchema, jsonSchema }) =>
      Object.assign(jsonSchema, (zodSchema as { meta?(): object }).meta?.()),
  }) as JsonObject;
  const secretPaths = pathsMarked(schema, 'secret');
  const adminPaths = pathsMarked(schema, 'admin');
  if (!schema.properties || !secretPaths || !adminPaths)
    throw new StartupError(
      `The settings of the template "${name}" must be a z.object, with any "secret" and "admin" marks on its named fields.`,
    );
  return { schema, secretPaths, adminPaths };
}

function parse<T>(schema: z.ZodType<T>, value: unknown, whose: string): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new Error(
    parsed.error.issues.map(({ path, message }) => `${[whose, ...path].join('.')}: ${message}`).join('; '),
  );
}

function textsIn(value: unknown): string[] {
  if (Array.isArray(value) || isJsonObject(value)) return Object.values(value).flatMap(textsIn);
  return String(value).length >= MIN_REDACTED_CHARS ? [String(value)] : [];
}
