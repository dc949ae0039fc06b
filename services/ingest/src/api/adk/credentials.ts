// Like ADK's server, responses leave out the secrets in a tool's auth data. The stored events keep them.
import { isJsonObject } from '@recado/contracts';

const wordSet = (text: string): Set<string> => new Set(text.toLowerCase().split(/\s+/));

const SECRETS = wordSet(`password token additionalHeaders clientSecret authResponseUri authCode accessToken
  refreshToken idToken codeVerifier privateKeyId privateKey apiKey`);
const AUTH_FIELDS = wordSet('requestedAuthConfigs rawAuthCredential exchangedAuthCredential');
const AUTH_TYPES = wordSet('apiKey http oauth2 openIdConnect serviceAccount');
const CREDENTIAL_REQUEST = 'adk_request_credential';

/** Names come in camelCase and in snake_case. */
const isIn = (words: Set<string>, name: unknown): boolean =>
  typeof name === 'string' && words.has(name.replaceAll('_', '').toLowerCase());

/** A field such as `token` is left alone outside auth data. */
export function withoutCredentials(value: unknown, inAuthData = false): unknown {
  if (Array.isArray(value)) return value.map((item) => withoutCredentials(item, inAuthData));
  if (!isJsonObject(value)) return value;
  const isAuthData =
    inAuthData || value.name === CREDENTIAL_REQUEST || isIn(AUTH_TYPES, value.authType ?? value.auth_type);
  return Object.fromEntries(
    Object.entries(value)
      .filter(([name]) => !(isAuthData && isIn(SECRETS, name)))
      .map(([name, inner]) => [name, withoutCredentials(inner, isAuthData || isIn(AUTH_FIELDS, name))]),
  );
}
