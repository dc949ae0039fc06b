// Plays recorded tool-calling conversations through a real Recado, and checks that each comes back whole:
// in its replies, in its session, and in the last prompt that the model was sent. Then it tries `recado eval` on them.
import { deepStrictEqual } from 'node:assert';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { callsOf, type Event, partsOf, responsesOf, textOf } from '@recado/contracts';
import { type Api, Deployment, openai } from '@recado/testing';
import { callsIn, type Message, readConversations } from './conversations.ts';
import { checkEval } from './eval.ts';
import { follow } from './script.ts';

/** One message, in a form that a recording, a prompt and a session can all be put in. */
interface Line {
  text: string;
  calls: { name: string; args: unknown }[];
  result?: unknown;
}

function toLine(
  { role, content, tool_calls }: Message | openai.OpenAiMessage,
  resultIn: (content: string) => unknown,
): Line {
  const calls = (tool_calls ?? []).map(({ function: call }) => ({
    name: call.name,
    args: JSON.parse(call.arguments),
  }));
  const text = String(content ?? '');
  return role === 'tool' ? { text: '', calls, result: resultIn(text) } : { text, calls };
}

/** Recado's notes, such as the time, come before the user's words. */
const withoutNotes = (line: Line): Line => ({ ...line, text: line.text.replace(/^(⟦[^⟧]*⟧\n)+/, '') });

function storedLine(event: Event): Line {
  const [response] = responsesOf(event);
  const calls = callsOf(event).map(({ name, args }) => ({ name, args }));
  return { text: textOf(partsOf(event)), calls, ...(response && { result: response.response }) };
}

/** Throws if anything differs from the recording. */
async function play(api: Api, model: openai.StandIn, messages: Message[], number: number): Promise<void> {
  const session = `/v1/apps/tau/users/${number}/sessions/${number}`;
  const fromModel = messages.filter(({ role }) => role === 'assistant');
  follow(model, messages);

  const heard: string[] = [];
  for (const { role, content } of messages) {
    if (role === 'user') heard.push((await api.say(session, content ?? '')).reply?.text);
  }
  deepStrictEqual(model.refusals.splice(0), []);
  deepStrictEqual(
    heard,
    fromModel.flatMap(({ content, tool_calls }) => (tool_calls?.length ? [] : content)),
  );

  const recorded = messages.map((message) => toLine(message, (output) => ({ output })));
  const events: Event[] = (await api.get(session)).events;
  deepStrictEqual(events.map(storedLine), recorded);
  deepStrictEqual(
    events.flatMap((event) => [...callsOf(event), ...responsesOf(event)]).map(({ id }) => id),
    messages.flatMap((message) => message.tool_call_id ?? callsIn([message]).map(({ id }) => id)),
  );

  const [_system, ...prompt] = model.asked.at(-1)?.request.messages ?? [];
  deepStrictEqual(
    prompt.map((message) => withoutNotes(toLine(message, JSON.parse))),
    recorded.slice(0, -1),
  );
}

async function playAll(file: string): Promise<boolean> {
  const conversations = readConversations(file);
  const model = await openai.StandIn.start();
  const deployment = await Deployment.start('embedded', {
    config: fileURLToPath(new URL('recado.config.ts', import.meta.url)),
    settings: { ...model.settings, TAU_FILE: resolve(file) },
  });

  let whole = 0;
  for (const [number, messages] of conversations.entries()) {
    await play(deployment.api, model, messages, number).then(
      () => whole++,
      (error: Error) => console.error(`Conversation ${number}: ${error.message}`),
    );
  }
  const all = conversations.flat();
  console.log(
    `${whole} of ${conversations.length} conversations came back whole (${all.length} messages, ${callsIn(all).length} tool calls).`,
  );
  try {
    if (whole < conversations.length) return false;
    console.log(await checkEval(deployment, model, conversations));
    return true;
  } finally {
    await deployment.stop();
    model.close();
  }
}

const [file] = process.argv.slice(2);
if (!file) {
  console.error('Usage: npx jiti bench/tau/main.ts FILE');
  process.exit(2);
}
const passed = await playAll(file).catch((error: Error) =>
  console.error(`Cannot play ${file}: ${error.message}`),
);
process.exit(passed ? 0 : 1);
