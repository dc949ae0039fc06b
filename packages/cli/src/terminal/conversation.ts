import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Event, marksOf } from '@recado/contracts';
import type { Approval, Message, SessionAddress } from '@recado/sdk';
import type { Client } from '@recado/sdk/client';
import { isBlank, messageOf } from '@recado/text';
import { dim, question, renderEvent } from './render.ts';

const HELP = '/finish archives this session and starts a new one, /handback undoes a hand-off, /quit leaves.';
const ARCHIVE_WAIT_MS = 10_000;

const newSession = (): string => `chat-${randomUUID().slice(0, 8)}`;

/** Reads messages from standard input until it ends, and prints each turn as it happens. */
export async function converse(
  client: Client,
  who: { app: string; user: string; session?: string },
): Promise<void> {
  const address: SessionAddress = { ...who, session: who.session ?? newSession() };
  let seen = 0;

  /** The approvals that the last turns asked for. The next line answers the first. */
  let asking: Approval[] = [];

  /** Prints the log from the last event shown to the end of this message's turn. */
  async function show({ id }: Message): Promise<void> {
    const isResumed = seen === 0 && who.session === address.session;
    let isOurs = false;
    for await (const item of client.stream(address, { after: seen })) {
      if (item.type !== 'event') continue;
      seen = item.seq;
      const event = item.event as Event;
      isOurs ||= marksOf(event).messageId === id;
      if (isOurs || !isResumed) for (const line of renderEvent(event)) console.log(line);
      if (isOurs && event.turnComplete) break;
    }
    const pending = await client.approvals(address.app);
    asking = pending.filter(
      ({ userId, sessionId }) => userId === address.user && sessionId === address.session,
    );
    if (asking[0]) console.log(question(asking[0]));
  }

  async function say(text: string): Promise<void> {
    const [, yes, no] = /^\s*(?:(y|yes)|(n|no))\s*$/i.exec(text) ?? [];
    const approval = yes || no ? asking.shift() : undefined;
    if (!approval) return show(await client.send(address, { text }));
    const decision = await client.decide(address.app, approval.id, {
      approved: Boolean(yes),
      by: 'recado chat',
    });
    const { status, reply } = await client.wait(address, decision.id);
    if (status === 'handed_off' && !reply) console.log(dim('  (kept until /handback)'));
    else await show(decision);
  }

  async function finish(): Promise<void> {
    await client.control(address, 'finish');
    const deadline = Date.now() + ARCHIVE_WAIT_MS;
    // An app's own key may not read the status.
    const isArchiving = (): Promise<boolean> =>
      client.http.get<{ backlog: number | null }>('/v1/status').then(
        ({ backlog }) => backlog !== 0,
        () => false,
      );
    while ((await isArchiving()) && Date.now() < deadline) await sleep(50);
    [address.session, seen, asking] = [newSession(), 0, []];
    console.log(dim('  The session is finished. This is a new one.'));
  }

  const commands = new Map([
    ['/finish', finish],
    ['/handback', () => client.control(address, 'handback')],
    ['/help', async () => console.log(dim(HELP))],
  ]);

  console.log(dim(`Chatting with ${address.app} as ${address.user}. ${HELP}`));
  const { isTTY } = process.stdin;
  const input = createInterface({
    input: process.stdin,
    output: isTTY ? process.stdout : undefined,
    prompt: '\n> ',
  });
  // While a turn is running, closing the input would not be noticed until the turn ends.
  input.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  if (isTTY) input.prompt();
  for await (const line of input) {
    if (line.trim() === '/quit') break;
    if (!isTTY) console.log(`\n> ${line}`);
    const act =
      commands.get(line.trim()) ?? (async (): Promise<void> => (isBlank(line) ? undefined : say(line)));
    await act().catch((error: unknown) => {
      if (!isTTY) throw error;
      console.error(messageOf(error));
    });
    if (isTTY) input.prompt();
  }
  input.close();
}
