// Searches and empties a deployment's databases, and knows none of their tables by name.
import { placesHolding, query } from '../behaviour/stores.ts';

const isMysql = (url) => url.startsWith('mysql:');

/** Every table of a database, as its name and the text of its rows. */
async function dump(url) {
  const ours = isMysql(url) ? '= database()' : "not in ('pg_catalog', 'information_schema')";
  const [tables] = await query(
    url,
    `select concat(table_schema, '.', table_name) as name from information_schema.tables
    where table_type = 'BASE TABLE' and table_schema ${ours}`,
  );
  const rows = await query(url, ...tables.map(({ name }) => `select * from ${name}`));
  const textOf = (value) => (Buffer.isBuffer(value) ? value.toString() : JSON.stringify(value));
  return tables.map(({ name }, at) => ({
    name: name.split('.')[1],
    text: rows[at].flatMap(Object.values).map(textOf).join('\n'),
  }));
}

/** For each of these words that is stored, the tables that hold it. Not for an embedded deployment. */
export async function tablesHolding({ settings }, words) {
  const urls = Object.keys(settings).flatMap((name) => (name.endsWith('DATABASE_URL') ? settings[name] : []));
  const tables = (await Promise.all(urls.map(dump))).flat();
  const holding = (word) => tables.filter(({ text }) => text.includes(word)).map(({ name }) => name);
  return Object.fromEntries(words.map((word) => [word, holding(word)]).filter(([, names]) => names.length));
}

/** The same, and on separate servers also the Redis keys and NATS streams. */
export async function storesHolding(deployment, words) {
  const found = await tablesHolding(deployment, words);
  if (deployment.mode !== 'real servers') return found;
  const { REDIS_URL, NATS_URL } = deployment.settings;
  const elsewhere = await placesHolding({ settings: { REDIS_URL, NATS_URL } }, ...words);
  return elsewhere.length > 0 ? { ...found, 'Redis and NATS': elsewhere } : found;
}

/** Restarts a service on an empty database. Only for separate servers. */
export async function loseDatabase(deployment, service) {
  const url = deployment.settings[`${service.toUpperCase()}_DATABASE_URL`];
  const name = new URL(url).pathname.slice(1);
  await deployment.kill(service);
  await (isMysql(url)
    ? query(url, `drop database ${name}`, `create database ${name}`)
    : query(url, 'drop schema public cascade', 'create schema public'));
  await deployment.startMissing();
}
