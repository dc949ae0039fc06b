// A NATS that knows its users by signed tokens, as hosted ones do.
import { nkeys } from 'nats';

const encoded = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

function token(issuer, subject, nats) {
  const claims = { iss: issuer.getPublicKey(), sub: subject.getPublicKey(), nats: { ...nats, version: 2 } };
  const signed = `${encoded({ typ: 'JWT', alg: 'ed25519-nkey' })}.${encoded(claims)}`;
  return `${signed}.${Buffer.from(issuer.sign(Buffer.from(signed))).toString('base64url')}`;
}

const section = (name, content) => `-----BEGIN ${name}-----\n${content}\n------END ${name}------\n`;

/** The server's config, and the `.creds` of a user whose account has these limits. */
export function hostedAccount(limits) {
  const [operator, user] = [nkeys.createOperator(), nkeys.createUser()];
  const [system, account] = [nkeys.createAccount(), nkeys.createAccount()];
  const unlimited = { subs: -1, data: -1, payload: -1 };
  const preloaded = (owner, more) =>
    `${owner.getPublicKey()}: "${token(operator, owner, { type: 'account', limits: { ...unlimited, conn: -1, ...more } })}"`;
  return {
    config: `
      operator: "${token(operator, operator, { type: 'operator' })}"
      system_account: ${system.getPublicKey()}
      resolver: MEMORY
      resolver_preload { ${preloaded(system)}, ${preloaded(account, limits)} }`,
    credentials:
      section('NATS USER JWT', token(account, user, { type: 'user', ...unlimited })) +
      section('USER NKEY SEED', Buffer.from(user.getSeed())),
  };
}
