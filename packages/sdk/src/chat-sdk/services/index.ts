import type { Adapter } from '../adapter.ts';
import { withZeroWidth } from '../escapes.ts';
import { discord } from './discord.ts';
import { gchat } from './gchat.ts';
import type { Service } from './service.ts';
import { teams } from './teams.ts';
import { twilio } from './twilio.ts';

const SERVICES: Record<string, Service> = { discord, gchat, teams, twilio };

/** Any other adapter sends plain text, short enough for the 1,000 bytes that Instagram takes. */
const other = (title: string): Service => ({
  title,
  maxChars: 330,
  hasHandshake: true,
  text: (text) => withZeroWidth(text, /<(?=[@!#])|@(?=everyone|here|channel)/g),
});

export const serviceOf = ({ name }: Adapter): Service => SERVICES[name] ?? other(name);
