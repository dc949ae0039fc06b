// The entry of the thread that `Converter` starts.
import { parentPort } from 'node:worker_threads';
import { type Job, readFile } from './converters.ts';

// On a damaged file, the PDF library rejects other promises besides the one that reports the error.
process.on('unhandledRejection', () => {});

parentPort?.on('message', async ({ bytes, ...job }: Job) => {
  const answer = await readFile({ ...job, bytes: Buffer.from(bytes) }).catch((error: Error) => ({
    fault: /call stack/.test(error.message) ? 'It is nested too deeply to read.' : error.message,
  }));
  parentPort?.postMessage(answer);
});
