import { Apps } from '@recado/platform';
import { OpenChannels } from '../src/index.ts';

/** The channels of the app `shop`. */
export async function openChannels(channels) {
  const opened = new OpenChannels();
  await new Apps({ shop: { channels } }).follow((app, config) => opened.update(app, config));
  return opened;
}
