import { OpenChannels, openReceiver } from '@recado/ingest';
import type { Config } from '@recado/sdk';
import { CHECK_TIMEOUT_MS, type Check } from './check.ts';

export function channelChecks({ apps }: Config): Check[] {
  return Object.entries(apps).flatMap(([app, { channels = {} }]) =>
    Object.entries(channels)
      .filter(([, config]) => config)
      .map(([name, config]) => ({
        subject: `apps.${app}.channels.${name}`,
        async run() {
          const opened = new OpenChannels();
          await opened.update(app, { channels: { [name]: config } });
          await opened.get(app)?.get(name)?.check?.(AbortSignal.timeout(CHECK_TIMEOUT_MS));
          return [];
        },
      })),
  );
}

export function eventChecks({ apps }: Config): Check[] {
  return Object.entries(apps)
    .filter(([, { events }]) => events)
    .map(([app, { events }]) => ({
      subject: `apps.${app}.events`,
      async run() {
        await (await openReceiver(events)).check(AbortSignal.timeout(CHECK_TIMEOUT_MS));
        return [];
      },
    }));
}
