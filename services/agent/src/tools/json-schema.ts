import type { JsonObject } from '@recado/contracts';
import type { Ajv, Options } from 'ajv';

export interface CompiledSchema {
  jsonSchema: JsonObject;
  /** Each fault starts with the path of its argument. A `Date` that is given with no offset is read in `timeZone`. */
  validate(args: unknown, timeZone: string): Promise<{ value: unknown } | { faults: string[] }>;
}

const OPTIONS: Options = {
  strict: false,
  allErrors: true,
  useDefaults: true,
  validateFormats: false,
  code: { regExp: Object.assign((pattern: string) => compilePattern(pattern), { code: 'compilePattern' }) },
};

/** One for each dialect, since compiling a dialect's meta-schema takes far longer than compiling a tool's schema. */
const schemaCheckers = new Map<unknown, Pick<Ajv, 'validateSchema'>>();

export async function compileJsonSchema(jsonSchema: JsonObject): Promise<CompiledSchema> {
  const { $schema, ...schema } = jsonSchema;
  const Validator = /draft-0[4-7]/.test(String($schema))
    ? (await import('ajv')).Ajv
    : (await import('ajv/dist/2020.js')).Ajv2020;
  const checker = schemaCheckers.get(Validator) ?? new Validator(OPTIONS);
  schemaCheckers.set(Validator, checker);
  checker.validateSchema(schema, true);
  // An Ajv keeps what it compiles, and refuses a second schema with the same `$id`, so each schema has its own.
  const check = new Validator({ ...OPTIONS, validateSchema: false }).compile(schema);
  return {
    jsonSchema,
    async validate(value) {
      if (check(value)) return { value };
      return {
        faults: (check.errors ?? []).map(
          (error) => `${error.instancePath.slice(1) || 'arguments'}: ${error.message}`,
        ),
      };
    },
  };
}

const ANCHORS: Record<string, string> = { A: '^', Z: '$', z: '$' };

/** Schemas may use the regex syntax of Python, Go or Java. A pattern that cannot be translated matches everything. */
function compilePattern(pattern: string): RegExp {
  const [, flags = '', body = ''] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(pattern) ?? [];
  const source = body
    .replaceAll('(?P<', '(?<')
    .replace(
      /\\(.)/gs,
      (whole, char: string) => ANCHORS[char] ?? (/[ -/:-@[-`{-~]/.test(char) ? inHex(char) : whole),
    );
  // Outside Unicode mode these would compile, and mean something else.
  const needsUnicode = /\\[pPhQRG]|\\x\{|\[:\w+:\]/.test(source);
  return compiled(source, `${flags}u`) ?? (needsUnicode ? undefined : compiled(source, flags)) ?? /(?:)/;
}

/** Unicode mode refuses a backslash before most punctuation. */
const inHex = (char: string): string => `\\x${char.charCodeAt(0).toString(16)}`;

function compiled(source: string, flags: string): RegExp | undefined {
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}
