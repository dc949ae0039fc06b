import { decodeJson, encodeJson, isTemporary, type JsonObject } from '@recado/contracts';

/** The state that a turn's tools share, and what they have changed in it. */
export class LiveState {
  /** Resolves when the call that is changing the state has ended, if one is. */
  holder?: Promise<void>;
  #seen: Map<string, string>;

  constructor(readonly values: JsonObject) {
    this.#seen = this.#snapshot();
  }

  holdUntil(ended: Promise<unknown>): void {
    this.holder = Promise.allSettled([ended]).then(() => {
      this.holder = undefined;
    });
  }

  /** The state without the changes of calls that are still running. The values of `temp:` keys are shared, not copied. */
  copy(): LiveState {
    const stored = [...this.#seen].map(([name, json]) => [name, decodeJson(json)]);
    return new LiveState(Object.fromEntries([...stored, ...this.#temporary()]));
  }

  /** The `temp:` keys that this copy has been assigned. */
  newTemporary(original: LiveState): JsonObject {
    return Object.fromEntries(
      this.#temporary().filter(([name, value]) => !Object.is(value, original.values[name])),
    );
  }

  #temporary(): [string, unknown][] {
    return Object.entries(this.values).filter(([name]) => isTemporary(name));
  }

  /** What changed since the last `takeDelta`. A deleted key becomes null, because ADK has no way to remove one. */
  takeDelta(): JsonObject {
    const before = this.#seen;
    const now = this.#snapshot();
    this.#seen = now;
    const changed = [...new Set([...before.keys(), ...now.keys()])].filter(
      (name) => before.get(name) !== now.get(name),
    );
    return Object.fromEntries(changed.map((name) => [name, decodeJson(now.get(name) ?? 'null')]));
  }

  /** Merges in values that are already stored. A key that a running call has changed keeps that call's value. */
  adopt(stored: JsonObject): void {
    for (const [name, value] of Object.entries(stored)) {
      if (isTemporary(name)) this.values[name] = value;
      else if (encodeJson(value) !== this.#seen.get(name) && this.#isUnchanged(name)) {
        this.#seen.set(name, encodeJson(value));
        this.values[name] = structuredClone(value);
      }
    }
  }

  #isUnchanged(name: string): boolean {
    try {
      return (
        (Object.hasOwn(this.values, name) ? encodeJson(this.values[name]) : undefined) ===
        this.#seen.get(name)
      );
    } catch {
      return false;
    }
  }

  /** Undoes what changed since the last `takeDelta`. */
  revert(): void {
    for (const name of Object.keys(this.values)) if (!isTemporary(name)) delete this.values[name];
    for (const [name, json] of this.#seen) this.values[name] = decodeJson(json);
  }

  #snapshot(): Map<string, string> {
    const stored = Object.entries(this.values).filter(([name]) => !isTemporary(name));
    return new Map(stored.map(([name, value]) => [name, encodeJson(value)]));
  }
}
