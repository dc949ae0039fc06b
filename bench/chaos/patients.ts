// What happens at the clinic while the faults strike: each patient's story, and campaigns to lists of people.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Clinic, Expected, Listed, Person } from './clinic.ts';
import { SLOW_TURN_MS } from './model.ts';
import { randomFrom, shuffled } from './random.ts';

const STORY_EVERY_MS = 2_000;
const CAMPAIGN_EVERY_MS = 6_000;
const SHORT_LIST = 25;
/** At the app's pace, most of these are still to be sent long after their campaign is stopped or has expired. */
const LONG_LIST = 150;
const SOON_MS = 3_000;

type Story = (clinic: Clinic, person: Person, random: () => number) => Promise<unknown>;

/** Half of these people have never written, and the others did so too long ago. */
async function behindClosedWindow(...[clinic, person, random]: Parameters<Story>): Promise<void> {
  if (random() < 0.5) return;
  await clinic.untilEnded(await clinic.writes(person));
  person.isWindowOpen = false;
}

/** A reminder is held, `meanwhile` happens, and only then does the patient write. */
const held =
  (expiresInMs: number, meanwhile?: (clinic: Clinic, reminder: Expected) => Promise<void>): Story =>
  async (clinic, person, random) => {
    await behindClosedWindow(clinic, person, random);
    const reminder = await clinic.remind(person, { expiresInMs });
    await sleep(random() * SOON_MS);
    await meanwhile?.(clinic, reminder);
    if (meanwhile || expiresInMs) await sleep(SLOW_TURN_MS);
    await clinic.writes(person);
  };

/** A reminder is in a slow turn, with an outreach's message behind it, when `meanwhile` happens. */
const queued =
  (
    expiresInMs: number,
    meanwhile?: (clinic: Clinic, reminder: Expected, outreach: string) => Promise<unknown>,
  ): Story =>
  async (clinic, person, random) => {
    await clinic.writes(person);
    const reminder = await clinic.remind(person, { text: 'slow', expiresInMs });
    const { id } = await clinic.reachOut([{ person }], expiresInMs);
    await sleep(random() * SOON_MS);
    await meanwhile?.(clinic, reminder, id);
  };

async function answersOutreach(
  clinic: Clinic,
  person: Person,
  answer: (recall: Expected) => Promise<unknown>,
): Promise<void> {
  for (const recall of (await clinic.reachOut([{ person }])).recipients) {
    await clinic.untilEnded(recall);
    await answer(recall);
    recall.isAnswered = true;
  }
}

const STORIES: Story[] = [
  held(0),
  held(SOON_MS),
  held(0, (clinic, reminder) => clinic.withdraw(reminder)),
  held(0, (clinic, reminder) => clinic.optOut(reminder.person, reminder)),
  queued(0),
  queued(SOON_MS),
  queued(0, (clinic, reminder, outreach) => Promise.all([clinic.withdraw(reminder), clinic.stop(outreach)])),
  queued(0, (clinic, reminder, outreach) =>
    clinic.optOut(reminder.person, reminder, ...(clinic.outreaches.get(outreach) ?? [])),
  ),
  (clinic, person) => answersOutreach(clinic, person, () => clinic.writes(person)),
  async (clinic, person) => {
    // Behind a long backlog the outreach may still be unsent when the patient stops waiting for it.
    await answersOutreach(clinic, person, (recall) => clinic.says(person, 'STOP', recall));
    const unwanted = [await clinic.remind(person), ...(await clinic.reachOut([{ person }])).recipients];
    await clinic.writes(person);
    for (const one of unwanted) await clinic.untilEnded(one);
    await clinic.says(person, 'START');
    await clinic.reachOut([{ person }]);
  },
];

/** Among them are five whom no outreach can reach, and one who has opted out. */
async function newList(clinic: Clinic, size: number, random: () => number): Promise<Listed[]> {
  const { whatsapp } = clinic.cluster;
  const out = whatsapp.newPerson();
  await clinic.optOut(out);
  const [noNumber, blank, notOnWhatsApp] = [whatsapp.newPerson(), whatsapp.newPerson(), whatsapp.newPerson()];
  const odd: Listed[] = [
    { person: out },
    { person: noNumber, to: '5.51E+12', refusedAs: 'failed' },
    { person: blank, to: '', refusedAs: 'failed' },
    { person: notOnWhatsApp, to: `+${notOnWhatsApp.phone?.replace('1202', '1303')}`, refusedAs: 'failed' },
    { person: whatsapp.newPerson({ refusesMarketing: 131049 }), refusedAs: 'failed' },
    { person: whatsapp.newPerson({ refusesMarketing: 131050 }), refusedAs: 'suppressed' },
  ];
  const others = Array.from({ length: size - odd.length }, () => ({ person: whatsapp.newPerson() }));
  return shuffled([...odd, ...others], random);
}

/** Of four campaigns, one is stopped, one expires, and two run to their end. */
async function campaign(clinic: Clinic, number: number, random: () => number): Promise<void> {
  const [isStopped, expires] = [number % 4 === 1, number % 4 === 3];
  const list = await newList(clinic, isStopped || expires ? LONG_LIST : SHORT_LIST, random);
  const { id, recipients } = await clinic.reachOut(list, expires ? SOON_MS : 0);
  for (const last of recipients.slice(-1)) await clinic.optOut(last.person, last);
  await sleep(random() * SOON_MS);
  if (isStopped) await clinic.stop(id);
  for (const last of recipients.slice(-2)) await clinic.untilEnded(last);
}

/** Starts them evenly through this time. */
export async function playPatients(clinic: Clinic, seed: number, withinMs: number): Promise<void> {
  const every = (ms: number, start: (number: number) => Promise<unknown> | undefined): Promise<unknown>[] =>
    Array.from({ length: Math.ceil(withinMs / ms) }, (_, number) =>
      sleep(number * ms).then(() => start(number)),
    );
  await Promise.all([
    ...every(STORY_EVERY_MS, (number) =>
      STORIES[number % STORIES.length]?.(
        clinic,
        clinic.cluster.whatsapp.newPerson(),
        randomFrom(seed, 'story', number),
      ),
    ),
    ...every(CAMPAIGN_EVERY_MS, (number) => campaign(clinic, number, randomFrom(seed, 'campaign', number))),
  ]);
}
