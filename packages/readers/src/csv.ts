// Reads questions and answers from CSV, as spreadsheets save it.
import { isBlank } from '@recado/text';
import { firstRows, parseRows, withDelimiters } from './csv-rows.ts';
import { type Entry, findFields, type Reading, shortList } from './fields.ts';

interface Layout {
  delimiter: string;
  /** How many rows come before the first question. */
  skip: number;
  names: string[];
  question: number;
  answer: number;
}

export function readCsv(saved: string): Reading {
  const { text, delimiters } = withDelimiters(saved);
  const { delimiter, skip, names, question, answer } = detectLayout(text, delimiters);

  const entries: Entry[] = [];
  const unanswered: number[] = [];
  for (const { cells, line } of parseRows(text, delimiter).slice(skip)) {
    const [title = '', body = ''] = [cells[question], cells[answer]];
    if (cells.slice(names.length).some((cell) => cell !== ''))
      throw new Error(
        `Line ${line} has more cells than the header. Put quotes around text that holds "${delimiter}".`,
      );
    if (title === names[question] && body === names[answer]) continue;
    if (isBlank(body)) unanswered.push(line);
    else entries.push({ title: title || undefined, text: body });
  }

  const unused = names.filter((name, place) => name !== '' && place !== question && place !== answer);
  const warnings = [
    unused.length > 0 && `left out the columns ${unused.join(', ')}`,
    unanswered.length > 0 && `left out rows with no answer, on line ${shortList(unanswered)}`,
  ];
  return { entries, warnings: warnings.filter((warning) => warning !== false) };
}

/** Picks the delimiter that yields a header row. With no header, two columns are accepted if the first cell is a question. */
function detectLayout(text: string, delimiters: string[]): Layout {
  const tries = delimiters.map((delimiter) => ({ delimiter, rows: firstRows(text, delimiter) }));
  const headers = tries.flatMap(({ delimiter, rows }) =>
    rows
      .map((names, place) => ({ delimiter, skip: place + 1, names, ...findFields(names) }))
      .filter(
        ({ question, answer, names }) =>
          question >= 0 && answer >= 0 && question !== answer && !names[question]?.endsWith('?'),
      ),
  );
  // Prefer the row with the fewest words, since a title such as "Questions, answers and more" can look like a header.
  const words = ({ names, question, answer }: Layout): number =>
    `${names[question]} ${names[answer]}`.split(/[\s,;|]+/).length;
  const [header] = headers.sort((a, b) => words(a) - words(b) || a.skip - b.skip);
  if (header) return header;

  const bare = tries.find(
    ({ rows }) => rows[0]?.[0]?.endsWith('?') && rows.every((cells) => cells.length === 2),
  );
  if (bare) return { delimiter: bare.delimiter, skip: 0, names: ['', ''], question: 0, answer: 1 };
  throw new Error(
    'No row names the columns. Call them "question" and "answer", "pergunta" and "resposta", or "pregunta" and "respuesta".',
  );
}
