import { Queue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { waitForServer } from '../../lifecycle.ts';
import type { Log } from '../../log.ts';
import type { QueueBackend } from '../jobs.ts';

const RECONNECT_MS = 500;

export async function connectRedis(url: string, log: Log): Promise<QueueBackend> {
  const policy = await waitForServer('REDIS_URL', () => evictionPolicy(url));
  if (policy && policy !== 'noeviction') {
    log.warn(
      { policy },
      'Redis may evict jobs, which then wait for the sweep. Set maxmemory-policy to noeviction',
    );
  }

  const options = {
    retryStrategy: (): number => RECONNECT_MS,
    maxRetriesPerRequest: null,
  };
  // While Redis is away, workers wait for it, but new jobs fail at once and are left to the sweep.
  const forWorkers = new Redis(url, options);
  const forQueues = new Redis(url, { ...options, enableOfflineQueue: false });
  forWorkers.on('error', () => {});
  forQueues.on('error', () => {});
  forQueues.on('ready', () => forQueues.once('reconnecting', () => log.warn('Redis is away; reconnecting')));

  return {
    queue: (name) => new Queue(name, { connection: forQueues }),
    worker: (name, work, settings) => new Worker(name, work, { ...settings, connection: forWorkers }),
    check: async () => void (await forQueues.ping()),
    async close() {
      forWorkers.disconnect();
      forQueues.disconnect();
    },
  };
}

/** ioredis rejects `connect` with "Connection is closed", and gives the true cause only as an event. */
async function evictionPolicy(url: string): Promise<string | undefined> {
  const redis = new Redis(url, { lazyConnect: true, retryStrategy: () => null });
  let cause: unknown;
  redis.on('error', (error) => {
    cause ??= error;
  });
  try {
    await redis.connect();
    return /maxmemory_policy:(\S+)/.exec(await redis.info('memory'))?.[1];
  } catch (error) {
    throw cause ?? error;
  } finally {
    redis.disconnect();
  }
}
