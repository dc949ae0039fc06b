import { expect, test } from 'vitest';
import { decodeSessions, Pieces, readSessions, SpelledEvent, timedEvents } from '../src/index.ts';

const theirs = { snake_key: { function_call: 1, state_delta: null } };
const said = (text, fields = {}) => ({
  author: 'user',
  content: { role: 'user', parts: [{ text }] },
  ...fields,
});
const read = (value) =>
  readSessions(value).map((session) => ({ ...session, events: timedEvents(session, 7) }));

const snake = {
  id: 'e1',
  author: 'shop',
  invocation_id: 'i1',
  error_code: null,
  my_field: theirs,
  output: theirs,
  custom_metadata: theirs,
  usage_metadata: { prompt_tokens_details: [{ token_count: 3 }] },
  content: {
    parts: [
      { function_call: { name: 'f', args: theirs }, thought_signature: 'ab-_cd==', text: null },
      { function_response: { name: 'f', response: theirs, will_continue: false } },
      { inline_data: { mime_type: 'image/png', data: 'iVBORw0KGgr_-w==' } },
    ],
  },
  actions: {
    state_delta: theirs,
    artifact_delta: { my_file: 1 },
    agent_state: theirs,
    requested_tool_confirmations: theirs,
    rewind_before_invocation_id: 'i0',
    compaction: {
      start_timestamp: 1,
      end_timestamp: 2,
      compacted_content: { parts: [{ file_data: { file_uri: 'a_b' } }] },
    },
  },
};
const camel = {
  id: 'e1',
  author: 'shop',
  invocationId: 'i1',
  errorCode: null,
  my_field: theirs,
  output: theirs,
  customMetadata: theirs,
  usageMetadata: { promptTokensDetails: [{ tokenCount: 3 }] },
  content: {
    parts: [
      { functionCall: { name: 'f', args: theirs }, thoughtSignature: 'ab-_cd==', text: null },
      { functionResponse: { name: 'f', response: theirs, willContinue: false } },
      { inlineData: { mimeType: 'image/png', data: 'iVBORw0KGgr_-w==' } },
    ],
  },
  actions: {
    stateDelta: theirs,
    artifactDelta: { my_file: 1 },
    agentState: theirs,
    requestedToolConfirmations: theirs,
    rewindBeforeInvocationId: 'i0',
    compaction: {
      startTimestamp: 1,
      endTimestamp: 2,
      compactedContent: { parts: [{ fileData: { fileUri: 'a_b' } }] },
    },
  },
};

test("ADK's fields are respelled, and nobody else's", () => {
  expect(SpelledEvent.parse(snake)).toEqual(camel);
  expect(SpelledEvent.parse(camel)).toEqual(camel);
  const both = { author: 'a', invocationId: 'one', invocation_id: 'other' };
  expect(SpelledEvent.parse(both)).toEqual(both);
});

test('a Python session, an early one and a list of JS events are read', () => {
  expect(
    read({ id: 's', app_name: 'a', user_id: 42, state: theirs, last_update_time: 5.5, events: [snake] }),
  ).toEqual([
    {
      id: 's',
      appName: 'a',
      userId: '42',
      state: theirs,
      lastUpdateTime: 5.5,
      events: [{ ...camel, timestamp: 5.5 }],
    },
  ]);
  expect(read({ id: 's', context: theirs, events: [] })[0].state).toEqual(theirs);
  const [{ events }] = read([
    said('a', { timestamp: 1_760_000_000_500 }),
    said('b', { partial: true }),
    said('c'),
  ]);
  expect(events).toMatchObject([
    said('a', { timestamp: 1_760_000_000.5 }),
    said('c', { timestamp: 1_760_000_000.5 }),
  ]);
});

test.each([
  '2025-10-09T08:53:20.5Z',
  '2025-10-09 08:53:20.500000+00:00',
  '2025-10-09 05:53:20.5-03',
  '2025-10-09T08:53:20.5',
  { _seconds: 1_760_000_000, _nanoseconds: 5e8 },
])('a message of %j becomes an event', (timestamp) => {
  const [{ id, events }] = read({ session_id: 's', messages: [{ role: 'model', parts: ['oi'], timestamp }] });
  expect(id).toBe('s');
  expect(events).toMatchObject([
    { author: 'model', timestamp: 1_760_000_000.5, content: { role: 'model', parts: [{ text: 'oi' }] } },
  ]);
});

test('missing ids are the same each time, and differ where anything does', () => {
  const [[first], [again], [other]] = ['sim', 'sim', 'não'].map((last) => read([said('sim'), said(last)]));
  expect(again).toEqual(first);
  expect(first.events[0].id).not.toBe(first.events[1].id);
  expect(other.id).not.toBe(first.id);
});

test.each([
  ['{"eval_set_id":"x","eval_cases":[]}', /ADK evalset/],
  ['{"openapi":"3.1.0"}', /OpenAPI/],
  ['{"messages":[{"role":"user","content":"hi"}]}', /OpenAI/],
  ['[{"role":"user","content":"hi"}]', /OpenAI/],
  ['pergunta;resposta\na;b', /CSV/],
  ['{"name":"x"}', /an object with "name"/],
  ['', /empty/],
  ['{"author":"a","id":"1"}\n{"author"', /Line 2 is not valid JSON/],
  ['{"events":[{"author":"a","id":"1"},{"author":"a","timestamp":"01/02/2024"}]}', /events\.1\.timestamp/],
  [`[{"author":"a","id":"1","x":${'['.repeat(300)}${']'.repeat(300)}}]`, /nested more than 200/],
])('%.60s is refused with what it is', (text, reason) => {
  expect(() => readSessions(decodeSessions(text))).toThrow(reason);
});

test('a piece never ends between a call and its result', () => {
  const exchange = [{ functionCall: { name: 'f' } }, { functionResponse: { name: 'f' } }, { text: 'ok' }];
  const events = Array.from({ length: 1_500 }, (_, n) => ({ content: { parts: [exchange[(n + 2) % 3]] } }));
  const pieces = new Pieces();
  const cut = [...events.map((event) => pieces.add(event)).filter(Boolean), pieces.rest()];
  expect(cut.flat()).toEqual(events);
  expect(cut.map((piece) => piece.length)).toEqual([501, 501, 498]);
});
