import { listen, sendJson } from '../speed/listen.ts';

export interface Turn {
  user: string;
  session: string;
  text: string;
}

export const { DATABASE_URL = '', GEMINI_API_KEY = '', GOOGLE_GEMINI_BASE_URL = '' } = process.env;

/** A minimal HTTP server that takes the same request as Recado. It validates and stores nothing. */
export function serve(answer: (turn: Turn) => Promise<string | undefined>): void {
  listen<{ text: string }>(async (path, { text }, response) => {
    const [, user = '', session = ''] = /users\/(\w+)\/sessions\/(\w+)/.exec(path) ?? [];
    sendJson(response, { reply: { text: await answer({ user, session, text }) } });
  });
}
