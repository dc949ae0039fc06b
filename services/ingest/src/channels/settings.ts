// Schemas that the channels' settings share. An error message is printed after the setting's name, never with its value.
import { z } from 'zod';

export const Setting = z.string('is not set, and ingest needs it');

export const Token = Setting.regex(/^[!-~]+$/, 'must hold no spaces, and only ASCII');

export const HttpUrl = Setting.refine(
  (url) => /^https?:\/\/[^/@]+(\/|$)/i.test(url) && URL.canParse(url),
  'must be an http:// or https:// address, with no user or password',
);

/** An address that paths are added to. */
export const Root = HttpUrl.transform((url) => url.replace(/\/+$/, ''));
