// Checks `recado eval` on the sessions that the recordings left. With the same script it must send the same prompts
// and find no difference. With one call changed, it must report exactly that call's turn.
import { deepStrictEqual, notDeepStrictEqual } from 'node:assert';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Deployment, type openai, RecadoProcess } from '@recado/testing';
import { callsIn, type Message } from './conversations.ts';
import { follow } from './script.ts';

const CHANGED_CONVERSATIONS = 10;

interface Verdict {
  sessionId: string;
  turn: number;
  verdict: string;
}

async function evaluate(
  { api, settings }: Deployment,
  args: string[],
): Promise<{ code: number | null; turns: number; differing: Verdict[] }> {
  const command = ['eval', ...args, '--json', '--limit', '100000'];
  const recado = new RecadoProcess(command, { ...settings, RECADO_URL: api.url });
  const code = await recado.exited;
  if (recado.stderr) throw new Error(recado.stderr);
  const turns: Verdict[] = JSON.parse(recado.stdout).turns;
  const differing = turns.flatMap(({ sessionId, turn, verdict }) =>
    verdict === 'same' ? [] : { sessionId, turn, verdict },
  );
  return { code, turns: turns.length, differing };
}

const turnsIn = (messages: Message[]): number => messages.filter(({ role }) => role === 'user').length;

/** Adds an argument to the recording's middle tool call. Returns the changed messages and that call's turn. */
function withCallChanged(recorded: Message[]): { messages: Message[]; turn?: number } {
  const messages = structuredClone(recorded);
  const calls = callsIn(messages);
  const call = calls[Math.floor(calls.length / 2)];
  if (!call) return { messages };
  call.function.arguments = JSON.stringify({ ...JSON.parse(call.function.arguments), changed: true });
  const place = messages.findIndex(({ tool_calls }) => tool_calls?.includes(call));
  return { messages, turn: turnsIn(messages.slice(0, place)) };
}

/** Throws at the first mismatch. `model` must still hold the prompts with which the sessions were made. */
export async function checkEval(
  deployment: Deployment,
  model: openai.StandIn,
  conversations: Message[][],
): Promise<string> {
  const prompts = model.asked.splice(0).map(({ request }) => request);
  follow(model, conversations.flat());
  const turns = turnsIn(conversations.flat());
  deepStrictEqual(await evaluate(deployment, ['--since', '1d']), { code: 0, turns, differing: [] });
  const asked = model.asked.splice(0);
  deepStrictEqual(asked.length, prompts.length);
  for (const [index, { request }] of asked.entries()) deepStrictEqual(request, prompts[index]);

  const changed = conversations.slice(0, CHANGED_CONVERSATIONS).map(withCallChanged);
  const files = changed.map(async (_, number) => {
    const file = join(deployment.folder, `${number}.json`);
    writeFileSync(file, (await deployment.api.request('GET', `/v1/apps/tau/users/${number}/export`)).text);
    return file;
  });
  const messages = changed.flatMap(({ messages }) => messages);
  const differing = changed.flatMap(({ turn }, number) =>
    turn ? { sessionId: String(number), turn, verdict: 'different_calls' } : [],
  );
  notDeepStrictEqual(differing, []);
  follow(model, messages);
  deepStrictEqual(await evaluate(deployment, await Promise.all(files)), {
    code: 1,
    turns: turnsIn(messages),
    differing,
  });
  deepStrictEqual(model.refusals, []);
  return `recado eval sent the same ${prompts.length} prompts and found no difference in ${turns} turns, and caught ${differing.length} changed calls, each in its turn.`;
}
