// What Open WebUI adds to a user's message, and how it marks a temporary chat.
import { isJsonObject } from '@recado/contracts';
import type { Headers, Message } from './request.ts';

export const isFromOpenWebUi = (headers: Headers): boolean =>
  Object.keys(headers).some((name) => name.startsWith('x-openwebui-'));

/** Earlier releases of Open WebUI begin such an id with `local`. */
export const isTemporaryChat = (chatId: string, headers: Headers): boolean =>
  chatId.startsWith('temporary:') || (isFromOpenWebUi(headers) && /^local(:|$)/.test(chatId));

/** How the default template for a question about a file begins. A custom one is known by its tags alone. */
const FILE_QUESTION = /^\s*### Task:\s*Respond to the user query/;
const PASSAGES = { start: '<context>\n<source ', end: '</source>\n</context>' };
/** What may stand between the passages and the user's words. Earlier releases quote the words there too. */
const AFTER_PASSAGES = /^(\s*<user_query>.*?<\/user_query>)?\n*/s;
const FILE_LIST = /^<attached_files>\n.*?\n<\/attached_files>\n\n/s;
const CODE_INTERPRETER = '\n#### Code Interpreter\n\nYou have access to a Python code interpreter';

const CITE =
  "Passages from the user's files or from a search, which the user did not write. Cite one by its id, as in [1].";

/** A task that quotes a chat may quote such passages too, but ends with the chat. */
export const isFileQuestion = (text: string): boolean =>
  FILE_QUESTION.test(text) || (text.includes(PASSAGES.end) && !text.includes('<chat_history>'));

function unwrapText(text: string): { words: string; context: string[] } {
  const context: string[] = [];
  // The last closing tag counts, so that no text of a file can pass for the user's words.
  const start = text.indexOf(PASSAGES.start);
  const end = text.lastIndexOf(PASSAGES.end);
  let words = text;
  if (start >= 0 && start < end) {
    context.push(`${CITE}\n${text.slice(start, end)}${PASSAGES.end}`);
    words = text.slice(end + PASSAGES.end.length).replace(AFTER_PASSAGES, '');
  }
  const [files = ''] = FILE_LIST.exec(words) ?? [];
  if (files) context.push(files.trim());
  const rulesAt = words.lastIndexOf(CODE_INTERPRETER);
  return {
    words: rulesAt < 0 ? words.slice(files.length) : words.slice(files.length, rulesAt).trimEnd(),
    context,
  };
}

interface Unwrapped {
  messages: Message[];
  /** What stood around the words of the last one. */
  context: string[];
}

/** Gives each of the user's messages as the user wrote it. */
export function unwrap(messages: Message[], headers: Headers): Unwrapped {
  const isWebUi = isFromOpenWebUi(headers);
  const context = new Set<string>();

  function wordsIn(text: string): string {
    if (!isWebUi && !FILE_QUESTION.test(text)) return text;
    const unwrapped = unwrapText(text);
    for (const piece of unwrapped.context) context.add(piece);
    return unwrapped.words;
  }
  function unwrapContent(content: unknown): unknown {
    if (typeof content === 'string') return wordsIn(content);
    if (!Array.isArray(content)) return content;
    return content.flatMap((part: unknown) => {
      if (!isJsonObject(part) || typeof part.text !== 'string') return [part];
      const text = wordsIn(part.text);
      return text || !part.text ? [{ ...part, text }] : [];
    });
  }

  const own = messages.map((message) => {
    context.clear();
    return message.role === 'user' ? { ...message, content: unwrapContent(message.content) } : message;
  });
  // To continue an answer in a chat with a file, Open WebUI sends the template alone, as a message after that answer.
  const isTemplateAlone =
    own.at(-1)?.content === '' && messages.at(-1)?.content !== '' && own.at(-2)?.role === 'assistant';
  return { messages: isTemplateAlone ? own.slice(0, -1) : own, context: [...context] };
}
