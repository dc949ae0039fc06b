// Looks into a deployment's real servers, behind Recado's back.
import { Redis } from 'ioredis';
import { createConnection } from 'mysql2/promise';
import { connect } from 'nats';
import pg from 'pg';

/** Runs the statements in order, and returns the rows of each. */
export async function query(url, ...statements) {
  const isMysql = url.startsWith('mysql:');
  const client = isMysql
    ? await createConnection({ uri: url, allowPublicKeyRetrieval: true })
    : new pg.Client(url);
  if (!isMysql) await client.connect();
  const results = [];
  try {
    for (const statement of statements) {
      const result = await client.query(statement);
      results.push(isMysql ? result[0] : result.rows);
    }
  } finally {
    await client.end();
  }
  return results;
}

/** The names of the tables, Redis keys and NATS streams that hold any of these words. */
export async function placesHolding({ settings }, ...words) {
  const databases = Object.keys(settings).filter((name) => name.endsWith('_DATABASE_URL'));
  const places = await Promise.all([
    ...databases.map((name) => tables(settings[name])),
    redisKeys(settings.REDIS_URL),
    natsMessages(settings.NATS_URL),
  ]);
  const holding = places.flat().filter((place) => words.some((word) => JSON.stringify(place).includes(word)));
  return [...new Set(holding.map(([name]) => name))];
}

async function tables(url) {
  const schema = url.startsWith('mysql:') ? 'database()' : 'current_schema()';
  const [found] = await query(
    url,
    `select table_name as name from information_schema.tables where table_schema = ${schema}`,
  );
  const rows = await query(url, ...found.map(({ name }) => `select * from ${name}`));
  return found.map(({ name }, place) => [name, rows[place]]);
}

const READ = {
  string: ['get'],
  hash: ['hgetall'],
  set: ['smembers'],
  list: ['lrange', 0, -1],
  zset: ['zrange', 0, -1],
  stream: ['xrange', '-', '+'],
  none: ['exists'],
};

async function redisKeys(url) {
  const redis = new Redis(url);
  const read = async (key) => {
    const [command, ...range] = READ[await redis.type(key)];
    return [key, await redis.call(command, key, ...range)];
  };
  return Promise.all((await redis.keys('*')).map(read)).finally(() => redis.disconnect());
}

async function natsMessages(url) {
  const nats = await connect({ servers: url });
  const { streams } = await nats.jetstreamManager();
  const messages = [];
  for await (const { config, state } of streams.list()) {
    for (let seq = state.first_seq; seq <= state.last_seq; seq++) {
      const message = await streams.getMessage(config.name, { seq }).catch(() => undefined);
      if (message) messages.push([config.name, message.subject, message.string()]);
    }
  }
  await nats.close();
  return messages;
}
