import { LoopbackServer } from '@recado/testing';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';

const { publicKey, privateKey } = await generateKeyPair('ES256');

/** It serves its keys at any path, except those that are `down`. */
export class IdentityProvider extends LoopbackServer {
  down = new Set();

  sign(claims, key = privateKey) {
    const iat = Math.floor(Date.now() / 1000);
    return new SignJWT({ iss: 'https://id.example', aud: 'bank', iat, exp: iat + 600, ...claims })
      .setProtectedHeader({ alg: 'ES256', kid: 'k1' })
      .sign(key);
  }

  protected async handle({ url }, response) {
    const keys = [{ ...(await exportJWK(publicKey)), kid: 'k1' }];
    response.writeHead(this.down.has(url) ? 502 : 200).end(JSON.stringify({ keys }));
  }
}
