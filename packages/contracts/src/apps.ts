// Apps that are made from templates, as admins and managers see and change them.
import { z } from 'zod';
import { AnyObject } from './adk.ts';
import { Id, Version } from './ids.ts';

export const AppPut = z.object({
  template: Id,
  settings: AnyObject.describe('A secret that is left out is kept, and one that is null is removed'),
  share: z.number().min(0).max(1).optional().describe('The part of the users that gets it. Default: all'),
  basedOn: Version.optional().describe(
    'The version that was edited. If another has come since, the answer is 409',
  ),
});
export type AppPut = z.infer<typeof AppPut>;

export const ListedApp = z.object({
  name: z.string(),
  template: z.string(),
  version: Version.describe('What users get, except those in the trial'),
  trial: z.object({ version: Version, share: z.number() }).optional(),
  problem: z.string().optional(),
});
export type ListedApp = z.infer<typeof ListedApp>;

const Shown = z.object({
  settings: AnyObject.describe('Without the secrets'),
  secrets: z.array(z.string()).describe('The names of the secrets that are set'),
});

export const AppDetails = ListedApp.extend({
  ...Shown.shape,
  versions: z
    .array(
      Shown.extend({
        version: Version,
        template: z.string(),
        by: z.string().describe("A person's name, or which key was used"),
        at: z.string(),
        changedSecrets: z.array(z.string()).describe('Since the next version in this list'),
      }),
    )
    .describe('The latest 50 and the live one, newest first'),
  keys: z.array(z.object({ id: z.string(), createdAt: z.string() })),
});
export type AppDetails = z.infer<typeof AppDetails>;
