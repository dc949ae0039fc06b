import { OpenChannels } from '../src/index.ts';

/** The channels of the app `shop`. */
export async function openChannels(channels) {
  const opened = new OpenChannels();
  await opened.update('shop', { channels });
  return opened;
}
