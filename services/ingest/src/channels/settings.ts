// What the channels' settings share. Each message follows the name of its setting, and never shows the value.
import { z } from 'zod';

export const Setting = z.string('is not set, and ingest needs it');

export const Token = Setting.regex(/^[!-~]+$/, 'must hold no spaces, and only ASCII');

export const HttpUrl = Setting.refine(
  (url) => /^https?:\/\/[^/@]+(\/|$)/i.test(url) && URL.canParse(url),
  'must be an http:// or https:// address, with no user or password',
);

/** An address that paths are added to. */
export const Root = HttpUrl.transform((url) => url.replace(/\/+$/, ''));
