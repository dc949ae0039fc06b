// Phone numbers, as digits that begin with the country's code.
import { type CountryCode, isSupportedCountry, parsePhoneNumberFromString } from 'libphonenumber-js/max';

export { type CountryCode, isSupportedCountry };

/** In three countries a mobile number is written with or without an extra digit. Each pattern's groups are the form without. */
const EXTRA_DIGITS: [RegExp, string][] = [
  [/^(54)9?(\d{10})$/, '9'], // Argentina
  [/^(52)1?(\d{10})$/, '1'], // Mexico
  [/^(55\d\d)9?([6-9]\d{7})$/, '9'], // Brazil
];

/** The forms in which this number is written, the shortest first. */
export function phoneForms(digits: string): string[] {
  const [pattern, extra] = EXTRA_DIGITS.find(([pattern]) => pattern.test(digits)) ?? [];
  return pattern
    ? ['', extra].map((digit) => digits.replace(pattern, (_, head, tail) => head + digit + tail))
    : [digits];
}

/**
 * Reads a number in any usual international form. One that has no `+` or `00` may lack its country's code. With a
 * `country` it is first tried as a number of that country, and with `isStrict` it must be one that is really given out.
 */
export function parsePhone(
  written: string,
  { country, isStrict }: { country?: CountryCode; isStrict?: boolean } = {},
): string | undefined {
  const text = written
    .normalize('NFKC')
    .replace(/\p{Cf}|^\s*tel:/giu, '')
    .trim()
    .replace(/^(\(?)00/, '$1+');
  if (/^\(?\+/.test(text)) return digitsOf(text.replace(/^\(\+/, '+('), false);
  const national = country && digitsOf(text, true, country);
  return national || (text.startsWith('(') ? undefined : digitsOf(`+${text}`, Boolean(isStrict ?? country)));
}

function digitsOf(text: string, mustBeValid: boolean, defaultCountry?: CountryCode): string | undefined {
  const number = parsePhoneNumberFromString(text, { defaultCountry, extract: false });
  if (!number || number.ext) return undefined;
  const digits = number.number.slice(1);
  const isNumber = (form: typeof number | undefined): boolean =>
    Boolean(mustBeValid ? form?.isValid() : form?.isPossible());
  return isNumber(number) ||
    phoneForms(digits).some((form) => isNumber(parsePhoneNumberFromString(`+${form}`)))
    ? digits
    : undefined;
}

export const countryOf = (digits: string): string | undefined =>
  parsePhoneNumberFromString(`+${digits}`)?.country;
