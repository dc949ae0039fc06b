// A note is Recado's own words to the model, in a text part of its own. Its brackets are replaced in all other text.
import type { Part } from './adk.ts';

export const note = (text: string): Part => ({ text: `⟦${asPlainText(text)}⟧` });

export const isNote = ({ text }: Part): boolean => text?.startsWith('⟦') ?? false;

export const asPlainText = (text: string): string => text.replace(/[⟦〚]/g, '[').replace(/[⟧〛]/g, ']');

/** Starts the text part that comes just before a file of a quoted or forwarded message. */
export const QUOTED_FILE = 'A file of the quoted message';

/** How the note before an input's words says who wrote them. */
export const WRITERS = {
  user: 'The user wrote what follows.',
  business:
    'What follows is from the business that you work for. The user did not write it and cannot see it. Act on it, and write to the user.',
  outreach: 'The business that you work for sent what follows to the user.',
  person: 'A colleague of yours, a person, wrote what follows to the user.',
};

/** What a model reads in the result of a call that waits. */
export const WAITS_FOR = {
  approval:
    'Requested, and waiting for approval. There is no need to ask again: you will be told the decision.',
  callback:
    'Requested, and waiting for an answer. There is no need to ask again: you will be told when it comes.',
};
