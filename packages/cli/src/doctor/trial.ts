/** One thing that the doctor tries. */
export interface Trial {
  subject: string;
  /** Gives what should be changed, if anything. It may also throw. */
  run(): Promise<string[]>;
}

export const TRIAL_MS = 20_000;
