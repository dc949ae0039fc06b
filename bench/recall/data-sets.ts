// Reads LoCoMo or FaQuAD into one shape: what each user's memory holds, and what is asked of it.
import { z } from 'zod';

interface Entry {
  id: string;
  author: string;
  /** In seconds. */
  timestamp: number;
  text: string;
}

interface Question {
  text: string;
  /** The ids of the entries that answer it. */
  evidence: string[];
}

export interface Subject {
  user: string;
  sessions: { id: string; entries: Entry[] }[];
  questions: Question[];
}

export interface DataSet {
  name: 'LoCoMo' | 'FaQuAD';
  subjects: Subject[];
}

const Turn = z.object({
  speaker: z.string(),
  dia_id: z.string(),
  text: z.string(),
  blip_caption: z.string().optional(),
});
const Locomo = z.array(
  z.object({
    sample_id: z.string(),
    conversation: z.record(z.string(), z.union([z.string(), z.array(Turn)])),
    qa: z.array(z.object({ question: z.string(), category: z.number(), evidence: z.array(z.string()) })),
  }),
);
const Paragraph = z.object({ context: z.string(), qas: z.array(z.object({ question: z.string() })) });
const Faquad = z.object({ data: z.array(z.object({ paragraphs: z.array(Paragraph) })) });

/** The LoCoMo category whose questions have no answer in the conversation. */
const ADVERSARIAL = 5;

/** Returns undefined if the data is neither LoCoMo nor FaQuAD. */
export function parseDataSet(data: unknown): DataSet | undefined {
  const locomo = Locomo.safeParse(data).data;
  if (locomo?.length) return { name: 'LoCoMo', subjects: locomo.map(fromLocomo) };
  const paragraphs = Faquad.safeParse(data).data?.data.flatMap((article) => article.paragraphs);
  return paragraphs?.length ? { name: 'FaQuAD', subjects: [fromFaquad(paragraphs)] } : undefined;
}

function fromLocomo({ sample_id, conversation, qa }: z.infer<typeof Locomo>[number]): Subject {
  const sessions = Object.entries(conversation).flatMap(([id, turns]) => {
    if (typeof turns === 'string') return [];
    const timestamp = parseSessionDate(String(conversation[`${id}_date_time`]));
    const entries = turns.map(({ dia_id, speaker, text, blip_caption }) => ({
      id: dia_id,
      author: speaker,
      timestamp,
      text: blip_caption ? `${text} ${blip_caption}` : text,
    }));
    return [{ id, entries }];
  });
  const questions = qa
    .filter(({ category }) => category !== ADVERSARIAL)
    // A few labels hold several ids in one string.
    .map(({ question, evidence }) => ({
      text: question,
      evidence: [...new Set(evidence.join(' ').match(/D\d+:\d+/g))],
    }))
    .filter(({ evidence }) => evidence.length > 0);
  return { user: sample_id, sessions, questions };
}

/** Turns "1:56 pm on 8 May, 2023" into Unix seconds. */
function parseSessionDate(written: string): number {
  const [time, date] = written.split(' on ');
  const milliseconds = Date.parse(`${date} ${time} UTC`);
  if (Number.isNaN(milliseconds)) throw new Error(`Cannot read the session date "${written}".`);
  return milliseconds / 1000;
}

function fromFaquad(paragraphs: z.infer<typeof Paragraph>[]): Subject {
  return {
    user: 'faquad',
    sessions: paragraphs.map(({ context }, n) => ({
      id: `p${n}`,
      entries: [{ id: `p${n}`, author: 'user', timestamp: 0, text: context }],
    })),
    questions: paragraphs.flatMap(({ qas }, n) =>
      qas.map(({ question }) => ({ text: question, evidence: [`p${n}`] })),
    ),
  };
}
