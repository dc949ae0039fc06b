import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createClient } from 'recado';

const recado = createClient({ url: process.env.RECADO_URL ?? 'http://127.0.0.1:8080' });
const after = existsSync('cursor') ? readFileSync('cursor', 'utf8') : undefined;

for await (const { events, next } of recado.events.follow('sms', { after })) {
  for (const { type, data } of events)
    if (type === 'handoff.started') console.log(`${data.userId} needs a person: ${data.reason}`);
  // The cursor is saved last, so that a crash repeats events and loses none.
  writeFileSync('cursor', next);
}
