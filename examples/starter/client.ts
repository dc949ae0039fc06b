import { createClient } from 'recado';

const recado = createClient({ url: process.env.RECADO_URL ?? 'http://127.0.0.1:8080' });
const session = { app: 'assistant', user: 'ana', session: crypto.randomUUID() };

// Send a message, and follow its turn.
const { id } = await recado.send(session, { text: 'Where is order 1001?' });
for await (const item of recado.stream(session)) {
  if (item.type === 'token') continue; // item.text is the next piece of the reply
  for (const { functionCall } of item.event.content?.parts ?? [])
    if (functionCall) console.log(`Calling ${functionCall.name}`);
  if (item.event.turnComplete) break;
}

// Or only wait for its outcome.
const { status, reply } = await recado.wait(session, id);
console.log(status, reply?.text);

// A finished session goes into the user's memory.
await recado.control(session, 'finish');
