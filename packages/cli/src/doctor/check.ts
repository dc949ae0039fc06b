export interface Check {
  subject: string;
  /** Returns what should be changed, or an empty list if all is well. It may also throw. */
  run(): Promise<string[]>;
}

export const CHECK_TIMEOUT_MS = 20_000;
