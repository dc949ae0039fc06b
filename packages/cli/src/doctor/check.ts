/** One thing that the doctor tries. */
export interface Check {
  subject: string;
  /** Gives what should be changed, if anything. It may also throw. */
  run(): Promise<string[]>;
}

export const CHECK_TIMEOUT_MS = 20_000;
