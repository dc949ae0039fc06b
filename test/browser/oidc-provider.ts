// A real OpenID Connect provider on loopback. Its one page asks for an email, and takes any.
import { LoopbackServer } from '@recado/testing';
import Provider from 'oidc-provider';

const CLIENT = { client_id: 'recado', client_secret: 'a-client-secret' };

const PAGE = `<form><label>Email <input name="email"></label>
  <button>Log in</button><button name="cancel" value="yes">Cancel</button></form>`;

export class OidcProvider extends LoopbackServer {
  #provider?: Provider;

  /** By another name than the dashboard's, so that the browser treats it as another site. */
  get issuer() {
    return this.url.replace('127.0.0.1', 'localhost');
  }

  get settings() {
    return {
      OIDC_ISSUER: this.issuer,
      OIDC_CLIENT_ID: CLIENT.client_id,
      OIDC_CLIENT_SECRET: CLIENT.client_secret,
    };
  }

  /** Until then it answers every request with an error. An email that starts with "unverified" is not verified. */
  register(redirectUri) {
    this.#provider = new Provider(this.issuer, {
      clients: [{ ...CLIENT, redirect_uris: [redirectUri] }],
      claims: { email: ['email', 'email_verified'] },
      cookies: { keys: ['a-cookie-key'] },
      features: { devInteractions: { enabled: false } },
      findAccount: (_context, email) => ({
        accountId: email,
        claims: () => ({ sub: email, email, email_verified: !email.startsWith('unverified') }),
      }),
    });
  }

  protected async handle(request, response) {
    const provider = this.#provider;
    const { pathname, searchParams } = new URL(request.url, this.issuer);
    if (!provider) throw new Error('The provider is not set up');
    if (!pathname.startsWith('/interaction/')) return provider.callback()(request, response);
    if (searchParams.has('cancel'))
      return provider.interactionFinished(request, response, { error: 'access_denied' });
    const accountId = searchParams.get('email');
    if (!accountId) return void response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);

    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope('openid email');
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }
}
