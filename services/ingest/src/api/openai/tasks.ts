// Chat clients also ask the model for titles, tags and follow-ups. Those are answered here, so no session or memory sees them.
import { textOf } from '@recado/contracts';
import { cut } from '@recado/text';
import { Content, type Headers, type Request } from './request.ts';

/** A client whose task prompts were customised, and so are not recognised, can send its tasks to this model. */
const TASK_MODEL = 'recado-tasks';
const TITLE_WORDS = 6;
const TITLE_CHARS = 60;

/** Open WebUI's template for a question about a document begins in the same way, and is a real message. */
const OPEN_WEBUI = /^\s*### Task:(?!\s*Respond to the user query)/;
const LIBRECHAT = /^Provide a concise, 5-word-or-less title for the conversation/;
const LIBRECHAT_JSON = /^Analyze this conversation and provide:\s+1\. The detected language/;

/** Returns undefined if the request is a real user's message. */
export function taskReply({ model, messages, stream }: Request, headers: Headers): string | undefined {
  const isNamed = model === TASK_MODEL || Boolean(headers['x-task']);
  if (!isNamed && messages.length !== 1) return undefined;
  const prompt = textOf(Content.safeParse(messages.at(-1)?.content).data ?? []);
  const wantsJson = (OPEN_WEBUI.test(prompt) && !stream) || LIBRECHAT_JSON.test(prompt);
  if (!isNamed && !wantsJson && !LIBRECHAT.test(prompt)) return undefined;

  const title = makeTitle(prompt);
  // Each of Open WebUI's tasks reads its own key.
  return wantsJson || headers['x-task']
    ? JSON.stringify({ title, tags: [], follow_ups: [], queries: [], text: '' })
    : title;
}

/** The user's first words, which both clients quote after the role. */
function makeTitle(prompt: string): string {
  const said = /^user: *(\S.{0,500})/im.exec(prompt)?.[1] ?? 'New chat';
  return cut(said.trim().split(/\s+/).slice(0, TITLE_WORDS).join(' '), TITLE_CHARS);
}
