import { defineConfig } from 'recado';

export default defineConfig({
  apps: {
    helper: {
      instruction: 'You help a team in Slack. Answer briefly.',
      bursts: 'merge',
      channels: {
        slack: {
          botToken: process.env.SLACK_BOT_TOKEN,
          // Set one of these: the first for Socket Mode, the second for the Events API.
          appToken: process.env.SLACK_APP_TOKEN,
          signingSecret: process.env.SLACK_SIGNING_SECRET,
        },
      },
    },
  },
});
