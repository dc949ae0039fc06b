// Bull Board cannot search, so this finds the jobs of a user, a session or a message, and links to them there.
import { Refusal, SessionIds } from '@recado/contracts';
import type { JobData } from '@recado/platform/work/jobs';
import { fold } from '@recado/text';
import type { Queue } from 'bullmq';
import { z } from 'zod';

const STATES = ['failed', 'delayed', 'active', 'waiting', 'prioritized', 'completed'] as const;
const SEARCHED_IN_EACH_STATE = 5_000;
const SHOWN = 100;

/** `text` is a part of any id, whatever its case and accents. The three ids are compared exactly. */
export const JobFilter = SessionIds.partial().extend({ text: z.string().trim().max(255).default('') });
export type JobFilter = z.infer<typeof JobFilter>;

export interface FoundJob {
  queue: string;
  id: string;
  title: string;
  state: (typeof STATES)[number];
  error?: string;
}

export interface FoundJobs {
  jobs: FoundJob[];
  /** Whether there were too many to search or to show them all. */
  isPartial: boolean;
}

const idsIn = ({ job, app, user, session, messageId, docId }: JobData): string[] =>
  [job, app, user, session, messageId, docId].filter((id) => id !== undefined);

export const jobTitle = ({ name, data }: { name: string; data: JobData }): string =>
  [name, idsIn(data).join(' / '), data.note].filter(Boolean).join(' · ');

export async function findJobs(queues: Queue<JobData>[], { text, ...ids }: JobFilter): Promise<FoundJobs> {
  const sought = fold(text);
  const matches = (data: JobData): boolean =>
    Object.entries(ids).every(([name, id]) => data[name as keyof SessionIds] === id) &&
    idsIn(data).some((id) => fold(id).includes(sought));
  const jobs: FoundJob[] = [];
  const sizes: number[] = [];
  for (const state of STATES) {
    for (const queue of queues) {
      const all = await queue
        .getJobs(state, 0, SEARCHED_IN_EACH_STATE - 1, state !== 'completed')
        .catch(() => {
          throw new Refusal('unavailable', 'The queues cannot be read. Is Redis away?');
        });
      sizes.push(all.length);
      for (const job of all.filter(({ data }) => matches(data))) {
        const error = { failed: job.failedReason, delayed: job.data.error }[state as string];
        jobs.push({ queue: queue.name, id: job.id ?? '', title: jobTitle(job), state, error });
      }
    }
  }
  return {
    jobs: jobs.slice(0, SHOWN),
    isPartial: jobs.length > SHOWN || sizes.includes(SEARCHED_IN_EACH_STATE),
  };
}
