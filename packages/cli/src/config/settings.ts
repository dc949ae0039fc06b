import { dirname, resolve } from 'node:path';
import { LOST_KEY } from '@recado/platform/apps/secrets';
import { StartupError } from '@recado/platform/lifecycle';
import { DEFAULT_TIMING, type Timing } from '@recado/platform/work/timing';
import { z } from 'zod';

const wholeNumber = (min: number, max: number): z.ZodType<number> => {
  const rule = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number(rule).int(rule).min(min, rule).max(max, rule);
};

const url = (...schemes: string[]): z.ZodOptional<z.ZodString> =>
  z
    .string()
    .regex(
      new RegExp(`^(${schemes.join('|')})://`),
      `must start with ${schemes.map((s) => `${s}://`).join(' or ')}`,
    )
    .optional();

const port = wholeNumber(0, 65_535);
const concurrency = wholeNumber(1, 10_000);
const postgresUrl = url('postgres', 'postgresql');
const commaSeparated = z.string().transform((text) => text.split(/[\s,]+/).filter(Boolean));

/** What the paths of the API's own routes begin with. */
const API_PATHS = /^\/(v1|openai|apps|list-apps|run|run_sse|version|health|healthz|readyz|metrics)(\/|$)/;
const dashboardPath = z
  .string()
  .regex(/^(\/[\w-]+)+\/?$/, 'must be a path such as /dashboard, of letters, digits, "-" and "_"')
  .refine((path) => !API_PATHS.test(path), 'is a path of the API. Choose another, such as /dashboard')
  .transform((path) => path.replace(/\/$/, ''));

/** The client's secret is sent there, and who is signed in comes from there. */
const issuer = z
  .string()
  .refine(
    (text) =>
      URL.canParse(text) && /^(https:\/\/|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$))/.test(text),
    'must be an address that starts with https://, or with http:// on loopback',
  );

const MIN_KEY_CHARS = 8;
export const isShortKey = (key: string): boolean => key.length < MIN_KEY_CHARS;
export const SHORT_KEY = `has a key of under ${MIN_KEY_CHARS} characters. In .env, a value with "#" needs quotes, or it ends there`;

const TIMINGS = Object.keys(DEFAULT_TIMING) as (keyof Timing)[];
/** Such as `sweepMs=250,retryMs=100`. */
const timing = commaSeparated
  .transform((pairs) => Object.fromEntries(pairs.map((pair) => pair.split('='))))
  .pipe(z.partialRecord(z.enum(TIMINGS), wholeNumber(1, 1e12), `takes only ${TIMINGS.join(', ')}`));

/** As Fastify's `trustProxy` takes them. A range of everything would let any client name its own address. */
const ProxyAddress = z.union([
  z.enum(['loopback', 'linklocal', 'uniquelocal']),
  z.ipv4(),
  z.ipv6(),
  z.union([z.cidrv4(), z.cidrv6()]).refine((range) => !range.endsWith('/0')),
]);
const proxies = commaSeparated.refine(
  (names) => names.every((name) => ProxyAddress.safeParse(name).success),
  'must list addresses, ranges such as 10.0.0.0/8 (not /0), or loopback, linklocal or uniquelocal',
);

const MIN_SECRET_KEY_CHARS = 16;

const Settings = z.object({
  RECADO_CONFIG: z.string().optional(),
  RECADO_DATA_DIR: z.string().default('.recado'),
  RECADO_URL: url('http', 'https'),
  RECADO_API_KEYS: commaSeparated.refine((keys) => !keys.some(isShortKey), SHORT_KEY).default([]),
  RECADO_ADMIN_KEY: z
    .string()
    .refine((key) => !isShortKey(key), SHORT_KEY)
    .optional(),
  RECADO_SECRET_KEY: commaSeparated
    .refine(
      (keys) => !keys.some((key) => key.length < MIN_SECRET_KEY_CHARS && !key.startsWith(LOST_KEY)),
      `must have at least ${MIN_SECRET_KEY_CHARS} characters`,
    )
    .optional(),
  HOST: z.string().default('127.0.0.1'),
  PORT: port.default(8080),
  DASHBOARD_PORT: port.default(8081),
  DASHBOARD_PATH: dashboardPath.optional(),
  OIDC_ISSUER: issuer.optional(),
  OIDC_CLIENT_ID: z.string().optional(),
  OIDC_CLIENT_SECRET: z.string().optional(),
  OPS_PORT: port.optional(),
  LOG_LEVEL: z
    .enum(['debug', 'info', 'warn', 'error', 'silent'], 'must be debug, info, warn, error or silent')
    .optional(),
  RECADO_REPLAY_DAYS: wholeNumber(1, 36_500).default(30),
  RECADO_MAX_BACKLOG: wholeNumber(1, 1e9).default(200_000),
  RECADO_MESSAGES_PER_MINUTE: wholeNumber(1, 1e6).optional(),
  RECADO_TRUSTED_PROXIES: proxies.optional(),
  /** For Recado's own tests, and not supported: replaces some of the work runtime's timings. */
  RECADO_TEST_TIMING: timing.optional(),
  OTEL_EXPORTER_OTLP_ENDPOINT: url('http', 'https'),
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: url('http', 'https'),

  NATS_URL: z.string().optional(),
  NATS_CREDS: z.string().optional(),
  REDIS_URL: url('redis', 'rediss'),
  RECADO_NAMESPACE: z
    .string()
    .regex(/^[\w-]{1,40}$/, 'must be up to 40 letters, digits, "-" or "_"')
    .optional(),
  DATABASE_URL: z.string().optional(),
  DATABASE_DIRECT_URL: postgresUrl,
  INGEST_DATABASE_URL: postgresUrl,
  AGENT_DATABASE_URL: postgresUrl,
  MEMORY_DATABASE_URL: url('mysql', 'postgres', 'postgresql'),
  EMBEDDING_DATABASE_URL: postgresUrl,
  REPORTS_DATABASE_URL: postgresUrl,
  DATABASE_POOL_SIZE: wholeNumber(2, 1_000).optional(),

  INGEST_CONCURRENCY: concurrency.default(16),
  AGENT_CONCURRENCY: concurrency.default(1_000),
  MEMORY_CONCURRENCY: concurrency.default(4),
  EMBEDDING_CONCURRENCY: concurrency.default(4),
  REPORTS_CONCURRENCY: concurrency.default(4),

  GEMINI_API_KEY: z.string().optional(),
  GOOGLE_GEMINI_BASE_URL: url('http', 'https'),
  GOOGLE_GENAI_USE_VERTEXAI: z.string().optional(),
  GOOGLE_GENAI_USE_ENTERPRISE: z.string().optional(),
  GOOGLE_CLOUD_PROJECT: z.string().optional(),
  GOOGLE_CLOUD_LOCATION: z.string().optional(),
  GOOGLE_API_KEY: z.string().optional(),
  GOOGLE_VERTEX_BASE_URL: url('http', 'https'),
  ANTHROPIC_API_KEY: z.string().optional(),
  ANTHROPIC_BASE_URL: url('http', 'https'),
  OPENAI_API_KEY: z.string().optional(),
  OPENAI_BASE_URL: url('http', 'https'),
});
export type Settings = z.infer<typeof Settings>;

/** An empty variable counts as unset, which is what Compose passes for one that has no value. */
export function readSettings(environment: NodeJS.ProcessEnv): Settings {
  const given = Object.entries(environment).flatMap(([name, value]) =>
    value?.trim() ? [[name, value.trim()]] : [],
  );
  const parsed = Settings.safeParse(Object.fromEntries(given));
  if (parsed.success) return parsed.data;
  const faults = new Set(parsed.error.issues.map(({ path, message }) => `${String(path[0])} ${message}`));
  throw new StartupError(`${[...faults].join('; ')}.`);
}

/** The values of settings that have no default, or an error that names all the missing ones. */
export function required<Name extends keyof Settings>(
  settings: Settings,
  names: Name[],
): Record<Name, string> {
  const missing = names.filter((name) => settings[name] === undefined);
  if (missing.length === 0) return settings as Record<Name, string>;
  throw new StartupError(`Set ${missing.join(', ')}, or run "recado dev", which needs no servers.`);
}

/** What the paths in a config are relative to. */
export const configFolder = ({ RECADO_CONFIG }: Settings): string => resolve(dirname(RECADO_CONFIG ?? '.'));
