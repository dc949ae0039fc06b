// The app that a release and the present code both load. Every run of a tool is appended to a file.
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const { env } = process;

const tool = (name, options, run) => ({
  name,
  description: `The tool ${name}.`,
  parameters: { type: 'object' },
  ...options,
  run(args, context) {
    const { sessionId, idempotencyKey } = context;
    const line = JSON.stringify({ name, args, sessionId, idempotencyKey });
    appendFileSync(join(env.SCRATCH, 'runs.jsonl'), `${line}\n`);
    return run(args, context);
  },
});

async function untilResumed(_, { signal }) {
  while (!existsSync(join(env.SCRATCH, 'resumed'))) await sleep(50, undefined, { signal });
  return { resumed: true };
}

const format1 = {
  instruction: 'You help customers. Size: {user:size?}.',
  fallbackReply: 'Sorry.',
  handoff: true,
  handoffReply: 'I will call someone.',
  // Nothing is this old, unless a migration gives a row the wrong age.
  retentionDays: 365,
  knowledge: [{ id: 'hours', title: 'Hours', text: 'We open at nine.' }],
  tools: [
    tool('reverse', {}, ({ text }) => ({ reversed: [...text].reverse().join('') })),
    tool('set_state', {}, (delta, { state }) => void Object.assign(state, delta)),
    tool('slow_read', { idempotent: true, timeoutSeconds: 300 }, untilResumed),
    tool('slow_write', { timeoutSeconds: 300 }, untilResumed),
  ],
  channels: { webhook: { url: env.WEBHOOK_URL, secret: env.WEBHOOK_SECRET } },
};

const format2 = {
  ...format1,
  profile: true,
  tools: [
    ...format1.tools,
    tool('whoami', {}, (_, { claims, state }) => ({ claims, pin: state['temp:pin'] })),
    tool('refund', { needsApproval: true }, ({ amount }, { claims }) => ({ refunded: amount, claims })),
    tool('pay', { needsApproval: true, approver: 'user' }, ({ amount }) => ({ paid: amount })),
    tool('book', { deferred: true }, () => ({ status: 'asked' })),
    tool('remind', {}, (trigger, { schedule }) => schedule(trigger)),
    tool('unremind', {}, ({ id }, { unschedule }) => unschedule(id)),
  ],
  channels: {
    ...format1.channels,
    whatsapp: {
      phoneNumberId: env.WHATSAPP_PHONE_NUMBER_ID,
      accessToken: env.WHATSAPP_ACCESS_TOKEN,
      appSecret: env.WHATSAPP_APP_SECRET,
      verifyToken: env.WHATSAPP_VERIFY_TOKEN,
      // Without the stand-in's address the start fails, so that no test can reach Meta.
      apiUrl: env.WHATSAPP_API_URL ?? 'none',
      template: { name: 'news', language: 'en' },
    },
  },
};

const counted = { instruction: 'Only one case writes to you.', handoff: true, tools: format1.tools };

export default { apps: { shop: env.STORED_FORMAT === '1' ? format1 : format2, counted } };
