// What each event of the log, as a user's token sees it, does to a chat.
import type { Attachment, Choices, Outcome, Part } from '@recado/contracts';
import type { Chat, ChatFile, Decided, Line, Said } from './types.ts';

export interface SeenEvent {
  id: string;
  timestamp: number;
  content?: { role: string; parts: Part[] };
  turnComplete?: boolean;
  customMetadata: {
    recado: {
      messageId?: string;
      status?: Outcome['status'];
      error?: string;
      retryOf?: string;
      choices?: Choices;
      attachments?: Attachment[];
      writer?: 'person';
      by?: string;
      handoffEnded?: string;
      decision?: Omit<Decided, 'kind'>;
    };
  };
}

/** A file's name goes in the part before it, as the channels put it and the inbox reads it. */
export const namingPart = (name: string): Part => ({ text: `[A file: ${name}]` });
const nameIn = (part?: Part): string | undefined => /^\[A file: (.*)\]$/.exec(part?.text ?? '')?.[1];

export const fileKey = (messageId: string, index: number): string => `${messageId}:${index}`;

const messageIdIn = ({ id, customMetadata }: SeenEvent): string => customMetadata.recado.messageId ?? id;

/** The files whose bytes a user's message holds, with those bytes in base64. */
export function inlineFiles(event: SeenEvent): { file: ChatFile; base64: string }[] {
  const parts = event.content?.parts ?? [];
  return parts
    .flatMap(({ inlineData }, at) => (inlineData ? { inlineData, name: nameIn(parts[at - 1]) } : []))
    .map(({ inlineData: { mimeType, data }, name }, index) => ({
      file: { key: fileKey(messageIdIn(event), index), mimeType: mimeType ?? '', name },
      base64: data ?? '',
    }));
}

export function withEvent(chat: Chat, event: SeenEvent, seq: number): Chat {
  const { messageId, decision, retryOf, handoffEnded, writer, choices } = event.customMetadata.recado;
  const parts = event.content?.parts ?? [];
  const text = parts
    .flatMap((part, at) => (parts[at + 1]?.inlineData && nameIn(part) ? [] : (part.text ?? [])))
    .join('\n');
  const said: Said = { kind: 'agent', id: event.id, seq, at: event.timestamp * 1000, text, files: [] };

  if (handoffEnded) return afterHandoff(chat, event.id);
  if (decision) return { ...withDecision(chat, decision), turn: { upTo: messageId } };
  if (retryOf) return afterRetry(chat, retryOf, messageId);
  if (writer === 'person') return fromPerson(chat, { ...said, by: event.customMetadata.recado.by });
  if (event.content?.role === 'user') return fromUser(chat, event, said);
  const turn = { ...chat.turn, ...(choices && { choices }) };
  return event.turnComplete ? atTurnEnd({ ...chat, turn }, event, said) : fromAgent({ ...chat, turn }, said);
}

const withLines = (chat: Chat, ...lines: Line[]): Chat => ({ ...chat, lines: [...chat.lines, ...lines] });

export const without = <Item extends { id: string }>(items: Item[], id: string): Item[] =>
  items.filter((item) => item.id !== id);

function fromUser(chat: Chat, event: SeenEvent, said: Said): Chat {
  const id = messageIdIn(event);
  const linked = (event.content?.parts ?? []).flatMap(({ fileData }): ChatFile[] =>
    fileData?.fileUri ? [{ key: fileData.fileUri, mimeType: '', href: fileData.fileUri }] : [],
  );
  const files = [...inlineFiles(event).map(({ file }) => file), ...linked];
  return {
    ...withLines(chat, { ...said, kind: 'user', id, files }),
    outbox: without(chat.outbox, id),
    offer: undefined,
    turn: { ...chat.turn, upTo: id },
  };
}

/** The first reply of a person, or of another than before, says that they have joined. */
function fromPerson(chat: Chat, said: Said): Chat {
  const { id, by } = said;
  const present = chat.handoff?.person;
  const joined: Line[] =
    present && (!by || by === present.by) ? [] : [{ kind: 'joined', id: `joined:${id}`, by }];
  return {
    ...withLines(chat, ...joined, { ...said, kind: 'person' }),
    handoff: { person: { by: by ?? present?.by } },
    turn: { personsLine: id },
  };
}

function afterHandoff(chat: Chat, id: string): Chat {
  if (!chat.handoff) return chat;
  const { person } = chat.handoff;
  const left: Line[] = person ? [{ kind: 'left', id: `left:${id}`, by: person.by }] : [];
  return { ...withLines(chat, ...left, { kind: 'assistantBack', id }), handoff: undefined };
}

/** A decision has its line as soon as Recado has taken it. Its event, which a hand-off may delay, only corrects that line. */
export function withDecision(chat: Chat, decision: Omit<Decided, 'kind'>): Chat {
  const line: Decided = { kind: 'decision', ...decision };
  const at = chat.lines.findIndex(({ id }) => id === line.id);
  const lines = at < 0 ? [...chat.lines, line] : chat.lines.with(at, line);
  return { ...chat, lines, outbox: without(chat.outbox, line.id) };
}

function afterRetry(chat: Chat, failedId: string, upTo?: string): Chat {
  const lines = chat.lines.filter((line) => line.kind !== 'agent' || line.failedId !== failedId);
  return { ...chat, lines, outbox: without(chat.outbox, failedId), turn: { upTo } };
}

/** Words that come with a tool call. The draft may already be that of the next model call. */
function fromAgent(chat: Chat, said: Said): Chat {
  if (!said.text.trim()) return chat;
  const isStored = said.text.trim().startsWith(chat.draft?.text.trim() ?? '');
  return { ...withLines(chat, said), draft: isStored ? undefined : chat.draft };
}

function atTurnEnd(chat: Chat, event: SeenEvent, said: Said): Chat {
  const { messageId, status, error, attachments = [] } = event.customMetadata.recado;
  const files = attachments.map(({ url, mimeType, name }) => ({ key: url, path: url, mimeType, name }));
  const { personsLine, choices } = chat.turn ?? {};
  const ownDraft = chat.draft?.messageId === messageId ? chat.draft : undefined;
  const ended: Chat = {
    ...chat,
    turn: undefined,
    lastEnded: messageId,
    draft: ownDraft ? undefined : chat.draft,
  };

  if (personsLine)
    return {
      ...ended,
      lines: chat.lines.map((line) => (line.id === personsLine ? { ...line, files } : line)),
    };
  if (status === 'cancelled') {
    const written = ownDraft?.text.trim() ? [{ ...said, text: ownDraft.text }] : [];
    return withLines(ended, ...written, { kind: 'stopped', id: `stopped:${said.id}` });
  }

  const failedId = status === 'failed' ? messageId : undefined;
  const hasReply = said.text.trim() !== '' || files.length > 0;
  const next = hasReply ? withLines(ended, { ...said, files, failedId }) : ended;
  const lineId = next.lines.at(-1)?.id;
  return {
    ...next,
    offer: choices && lineId && !error ? { lineId, choices } : chat.offer,
    handoff: status === 'handed_off' ? (chat.handoff ?? {}) : hasReply ? undefined : chat.handoff,
  };
}
