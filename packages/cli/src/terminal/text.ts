/** Removes control characters, so that text from a model or a tool cannot send escape sequences to the terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '');

export const oneLine = (text: string): string => text.replace(/\s*\n\s*/g, ' ');

/** One line, with tabs between the fields and a dash for one that is missing. */
export const tabbed = (fields: (string | null)[]): string =>
  fields.map((field) => printable((field ?? '-').replace(/\s+/g, ' '))).join('\t');

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${count} ${count === 1 ? one : many}`;
