// Finds the question and answer fields by their names in English, Portuguese and Spanish. Earlier patterns win.
export interface Entry {
  title?: string;
  text: string;
}

export interface Reading {
  entries: Entry[];
  /** What was left out or guessed, for the person who added the file. */
  warnings: string[];
}

const QUESTION = [
  /^(question|pergunta|pregunta)s?\b/,
  /^(q|p|duvidas?|dudas?|questao|questoes|consultas?|faq)$/,
  /\b(question|pergunta|pregunta)s?$/,
  /^(title|titulo|topic|topico|tema|assunto|asunto)$/,
];
const ANSWER = [
  /^(answer|resposta|respuesta)s?\b/,
  /^(a|r|response|reply|solution|solucao|solucion)$/,
  /\b(answer|resposta|respuesta)s?$/,
  /^(text|texto|content|conteudo|contenido|body)$/,
];
/** Matches fields that only describe a question, such as "Question ID". */
const ABOUT = /\b(id|no?|num|numero|number|cod|codigo|code|type|tipo|date|data|fecha|category|categoria)\b/;

export const folded = (name: string): string =>
  name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
    .trim();

/** The indexes of the question and the answer among these names, or -1. */
export function findFields(names: string[]): { question: number; answer: number } {
  const plain = names.map(folded).map((name) => (ABOUT.test(name) || name.length > 40 ? '' : name));
  const find = (signs: RegExp[]): number =>
    signs.map((sign) => plain.findIndex((name) => sign.test(name))).find((place) => place >= 0) ?? -1;
  return { question: find(QUESTION), answer: find(ANSWER) };
}

export const shortList = (items: (string | number)[]): string =>
  `${items.slice(0, 10).join(', ')}${items.length > 10 ? ' and more' : ''}`;
