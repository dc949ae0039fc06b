import type { ChannelsConfig } from 'recado';

/** The channel's settings for the stand-in. Without its address the start fails, so that nothing can reach Meta. */
export const whatsAppFrom = (env: NodeJS.ProcessEnv): NonNullable<ChannelsConfig['whatsapp']> => ({
  phoneNumberId: env.WHATSAPP_PHONE_NUMBER_ID,
  accessToken: env.WHATSAPP_ACCESS_TOKEN,
  appSecret: env.WHATSAPP_APP_SECRET,
  verifyToken: env.WHATSAPP_VERIFY_TOKEN,
  apiUrl: env.WHATSAPP_API_URL ?? 'none',
  template: { name: 'news', language: 'en' },
});
