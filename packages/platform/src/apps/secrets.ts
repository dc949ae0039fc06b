// Encrypts apps' secret settings with AES-256-GCM, under the keys in RECADO_SECRET_KEY.
import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import type { JsonObject } from '@recado/contracts';

/** In the list of keys, this and a key's id say that the key is gone for good. */
export const LOST_KEY = 'lost:';

const CIPHER = 'aes-256-gcm';
const IV_BYTES = 12;
const TAG_BYTES = 16;

export class WrongSecretKey extends Error {}

const derive = (given: string, use: string, bytes: number): Buffer =>
  Buffer.from(hkdfSync('sha256', given, '', `recado ${use}`, bytes));

/** The first key encrypts, and any of them decrypts. A sealed text is its key's id, a dot, and base64. */
export class SecretKeys {
  readonly #byId: Map<string, Buffer>;

  constructor(private readonly given: string[] = []) {
    const keys = given.filter((key) => !key.startsWith(LOST_KEY));
    this.#byId = new Map(
      keys.map((key) => [derive(key, 'key id', 4).toString('hex'), derive(key, 'secrets', 32)]),
    );
  }

  get currentId(): string | undefined {
    return [...this.#byId.keys()][0];
  }

  /** The app's name is authenticated too, so one app's secrets cannot be copied to another's row. */
  seal(app: string, secrets: JsonObject): string {
    const [id, key] = [...this.#byId][0] ?? [];
    if (!key) throw new WrongSecretKey('Secret settings can be stored only once RECADO_SECRET_KEY is set');
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv(CIPHER, key, iv).setAAD(Buffer.from(app));
    const encrypted = Buffer.concat([cipher.update(JSON.stringify(secrets)), cipher.final()]);
    return `${id}.${Buffer.concat([iv, cipher.getAuthTag(), encrypted]).toString('base64')}`;
  }

  /** What a lost key encrypted reads as no secrets. */
  open(app: string, sealed: string | undefined): JsonObject {
    const [id = '', text = ''] = sealed?.split('.') ?? [];
    if (!sealed || this.given.includes(LOST_KEY + id)) return {};
    const key = this.#byId.get(id);
    if (!key)
      throw new WrongSecretKey(
        `RECADO_SECRET_KEY lacks the key that encrypted the stored secrets. Add that key, or "${LOST_KEY}${id}" if it is gone for good`,
      );
    const bytes = Buffer.from(text, 'base64');
    const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, IV_BYTES), { authTagLength: TAG_BYTES });
    decipher.setAAD(Buffer.from(app)).setAuthTag(bytes.subarray(IV_BYTES, IV_BYTES + TAG_BYTES));
    const plain = Buffer.concat([decipher.update(bytes.subarray(IV_BYTES + TAG_BYTES)), decipher.final()]);
    return JSON.parse(plain.toString());
  }
}
