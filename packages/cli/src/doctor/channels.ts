import { openChannels } from '@recado/ingest';
import type { Config } from '@recado/sdk';
import { TRIAL_MS, type Trial } from './trial.ts';

export function channelTrials({ apps }: Config): Trial[] {
  return Object.entries(apps).flatMap(([app, { channels = {} }]) =>
    Object.entries(channels)
      .filter(([, config]) => config)
      .map(([name, config]) => ({
        subject: `apps.${app}.channels.${name}`,
        async run() {
          const opened = await openChannels({ [app]: { channels: { [name]: config } } });
          await opened.get(app)?.get(name)?.check?.(AbortSignal.timeout(TRIAL_MS));
          return [];
        },
      })),
  );
}
