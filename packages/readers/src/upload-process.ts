// The entry of the process that reads one uploaded file. `Converter` limits the whole process's memory, and a server's
// own traffic would count against that. If the system runs out of memory first, it is this process that it ends.
import { constants, setPriority } from 'node:os';
import { messageOf } from '@recado/text';
import { Converter } from './convert/converter.ts';
import type { Job } from './convert/converters.ts';
import { joinEntries } from './join.ts';
import type { UploadAnswer } from './upload.ts';

const MAX_TEXT_CHARS = 10_000_000;

async function read(job: Job): Promise<UploadAnswer> {
  const { entries, warnings } = await new Converter().convert(job);
  const document = joinEntries(job.name, entries);
  if (document.text.length <= MAX_TEXT_CHARS) return { document, warnings };
  const limit = MAX_TEXT_CHARS.toLocaleString('en');
  return { fault: `It holds more than ${limit} characters of text. Split it.`, isTooLarge: true };
}

setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
process.on('disconnect', () => process.exit());
process.on('message', async (job: Job) => {
  process.send?.(await read(job).catch((error: unknown) => ({ fault: messageOf(error) })));
});
