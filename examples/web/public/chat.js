// The page keeps only the session's id. All that it shows comes from the session's stream, so a reload loses nothing.
import { deliver, follow, request } from './recado.js';

const $ = (id) => document.getElementById(id);
// Unlike `crypto.randomUUID`, this works on plain HTTP too.
const newId = () => crypto.getRandomValues(new Uint32Array(3)).join('-');

localStorage.session ??= newId();
const sessionId = localStorage.session;
const session = `/sessions/${sessionId}`;

/** Strings become text, and never markup. */
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const bubble = (side, text) => element('p', { className: `bubble ${side}` }, text);

function button(label, act, className = '') {
  return element('button', { type: 'button', className, onclick: () => attempt(act) }, label);
}

async function attempt(act) {
  $('error').textContent = '';
  try {
    await act();
  } catch (error) {
    $('error').textContent = error.message;
  }
}

let draft = {};
let choices = [];
let lastReply;
let approvalsTimer;

/** With no text, it shows that a reply is coming. */
function showDraft(isShown, text = '') {
  Object.assign($('draft'), { hidden: !isShown, textContent: text });
  $('stop').hidden = !isShown;
}

function onToken({ attempt, text }) {
  draft = { attempt, text: attempt === draft.attempt ? draft.text + text : text };
  showDraft(true, draft.text);
}

function onEvent({ content, turnComplete, customMetadata: { recado: marks } }) {
  choices = marks.choices ?? choices;
  if (content) {
    const text = content.parts.map((part) => part.text ?? '[An attachment]').join('\n');
    const said = bubble(content.role === 'user' ? 'mine' : 'theirs', text);
    if (marks.by) said.prepend(element('small', {}, marks.by));
    if (content.role === 'user') $(`sending-${marks.messageId}`)?.remove();
    lastReply = content.role === 'user' ? undefined : said;
    $('log').append(said);
    $('choices').replaceChildren();
    // A reply's first tokens may come before the message that it answers.
    if (content.role !== 'user' || $('draft').hidden) showDraft(true);
  }
  if (!turnComplete) return;

  showDraft(false);
  lastReply?.after(rating(marks.messageId));
  if (!marks.error) $('choices').append(...choices.map(({ label }) => button(label, () => send(label))));
  [choices, lastReply] = [[], undefined];
  // After a reload, many turns end at once.
  clearTimeout(approvalsTimer);
  approvalsTimer = setTimeout(attempt, 50, showApprovals);
}

function rating(messageId) {
  const row = element('div', { className: 'rating' });
  const rate = (score) => async () => {
    await request(`${session}/messages/${encodeURIComponent(messageId)}/feedback`, { body: { score } });
    row.replaceChildren('Thank you.');
  };
  row.append(button('Helpful', rate(1)), button('Not helpful', rate(-1)));
  return row;
}

async function showApprovals() {
  const { approvals } = await (await request('/approvals')).json();
  $('approvals').replaceChildren(...approvals.filter((one) => one.sessionId === sessionId).map(approvalCard));
}

function approvalCard({ id, tool, args }) {
  const decide = (approved) => () => deliver(`/approvals/${id}`, { approved }).finally(() => card.remove());
  const details = Object.entries(args).flatMap(([name, value]) => [
    element('dt', {}, name),
    element('dd', {}, typeof value === 'string' ? value : JSON.stringify(value)),
  ]);
  const card = element(
    'section',
    { className: 'card' },
    element('h2', {}, `Confirm this ${tool}?`),
    element('dl', {}, ...details),
    button('Confirm', decide(true), 'primary'),
    button('Decline', decide(false)),
  );
  return card;
}

/** One at a time, so that messages written while offline keep their order. */
let sending = Promise.resolve();

async function send(text) {
  const id = newId();
  const waiting = Object.assign(bubble('mine', text), { id: `sending-${id}` });
  $('outbox').append(waiting);
  $('choices').replaceChildren();
  sending = sending.catch(() => {}).then(() => deliver(`${session}/messages`, { id, text }));
  await sending.catch((error) => {
    waiting.remove();
    $('text').value = [text, $('text').value].filter(Boolean).join('\n');
    throw error;
  });
}

$('composer').onsubmit = (event) => {
  event.preventDefault();
  const text = $('text').value.trim();
  $('text').value = '';
  if (text) attempt(() => send(text));
};
$('text').onkeydown = (event) => {
  if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  $('composer').requestSubmit();
};
$('stop').onclick = () => attempt(() => request(`${session}/cancel`, { body: {} }));
$('restart').onclick = () => {
  localStorage.removeItem('session');
  location.reload();
};

follow(session, {
  event: onEvent,
  token: onToken,
  connection: (isUp) =>
    Object.assign($('status'), {
      textContent: isUp ? 'Online' : 'Reconnecting…',
      className: isUp ? 'up' : '',
    }),
});
