// The offline model, which is not a language model. It picks a tool by the words that the message shares with its
// description, and answers by quoting results. It lets a newcomer try the whole pipeline without a key.
import {
  type FunctionCall,
  isNote,
  type Part,
  RECALL_TOOLS,
  textOf,
  WAITS_FOR,
  WRITERS,
} from '@recado/contracts';
import { cut, describe } from '@recado/text';
import type { ChatModel, Prompt } from '../chat.ts';
import { argumentsFor } from './arguments.ts';
import { bestMatches } from './match.ts';

const MAX_LINES = 6;
const MAX_LINE_CHARS = 400;
const NOTHING = 'I found nothing about that in my tools, the FAQ or memory.';
const ASKED = 'That needs an approval, which I have asked for.';

export const offlineModel: ChatModel = {
  name: 'offline',
  provider: 'offline',
  accepts: () => false,
  async generate(prompt, { onChunk }) {
    const parts = respond(prompt);
    onChunk(textOf(parts));
    return { verdict: 'done', parts, details: { finishReason: 'STOP', modelVersion: 'offline' } };
  },
};

function respond(prompt: Prompt): Part[] {
  const parts = prompt.contents.flatMap(({ role, parts }) => (role === 'user' ? parts : []));
  const start = parts.findLastIndex((part) => part.text);
  const message = parts[start]?.text ?? '';
  const earlier = parts.slice(0, start);
  const current = parts.slice(start + 1);

  // This model cannot follow a trigger's instruction, so it repeats the trigger's text.
  if (parts[start - 1]?.text?.includes(WRITERS.business) && isNote(parts[start - 1] ?? {}))
    return [{ text: message }];

  if (current.some(awaitsApproval)) return [{ text: ASKED }];

  const found = current.flatMap(resultLines);
  if (found.length > 0) return [quote('Here is what I found:', found)];

  const tried = new Set(current.map((part) => part.functionResponse?.name));
  const untried = prompt.toolsOff ? [] : prompt.tools.filter(({ name }) => !tried.has(name));
  const call = (tools: Prompt['tools']): Part[] =>
    tools.map((tool) => ({
      functionCall: { name: tool.name, args: argumentsFor(tool, message) } satisfies FunctionCall,
    }));

  const own = untried.filter(({ name }) => !RECALL_TOOLS.has(name));
  const [chosen] =
    tried.size > 0 ? [] : bestMatches(message, own, (tool) => `${tool.name} ${tool.description}`);
  if (chosen) return call([chosen]);

  const shown = earlier
    .filter((part) => !RECALL_TOOLS.has(part.functionResponse?.name ?? '') && !awaitsApproval(part))
    .flatMap(resultLines);
  const mentioned = bestMatches(message, shown.reverse(), (line) => line);
  if (mentioned.length > 0) return [quote('From earlier in this conversation:', mentioned)];

  const lookups = untried.filter(({ name }) => RECALL_TOOLS.has(name));
  if (lookups.length > 0) return call(lookups);
  const recalled = current.flatMap((part) => foundBy(part).memories ?? []).map(({ text }) => text);
  return [recalled.length > 0 ? quote('From an earlier conversation:', recalled) : { text: NOTHING }];

  /** A lookup returns whole passages, so only their lines that bear on the message are quoted. */
  function resultLines({ functionResponse }: Part): string[] {
    if (!functionResponse) return [];
    if (!RECALL_TOOLS.has(functionResponse.name))
      return describe(functionResponse.response).split('\n').filter(Boolean);

    const { results = [], memories = [] } = foundBy({ functionResponse });
    const remembered = memories.flatMap(({ text }) => text.split('\n'));
    return [
      ...results.slice(0, 1).map(({ text }) => text.replaceAll('\n', ' ')),
      ...bestMatches(message, remembered, (line) => line),
    ];
  }
}

/** The agent's interim response is written for a model, and is not to be quoted to a user. */
const awaitsApproval = ({ functionResponse }: Part): boolean =>
  describe(functionResponse?.response).includes(WAITS_FOR.approval);

const foundBy = ({ functionResponse }: Part): Record<string, { text: string }[] | undefined> =>
  RECALL_TOOLS.has(functionResponse?.name ?? '') ? (functionResponse?.response as Record<string, never>) : {};

function quote(heading: string, lines: string[]): Part {
  const quoted = [...new Set(lines.map((line) => line.replace(/^- /, '')))].slice(0, MAX_LINES);
  return { text: [heading, ...quoted.map((line) => `- ${cut(line, MAX_LINE_CHARS)}`)].join('\n') };
}
