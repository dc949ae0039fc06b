import { styleText } from 'node:util';
import { CONFIRMATION, type Event, isFromSubAgent, marksOf, partsOf } from '@recado/contracts';
import type { Approval } from '@recado/sdk/client';
import { cut, spelledOut } from '@recado/text';

const PREVIEW_CHARS = 100;

export const dim = (text: string): string => (process.stdout.isTTY ? styleText('dim', text) : text);

export function renderEvent(event: Event): string[] {
  if (event.author === 'user' || event.author === 'business') return [];
  // What a sub-agent and its caller say to each other already shows as a call and its result.
  const isInner = isFromSubAgent(event);
  const lines = partsOf(event).flatMap(({ text, thought, functionCall: call, functionResponse: result }) => {
    if (call?.name === CONFIRMATION) return [];
    if (call) return dim(`  → ${inert(call.name)} ${preview(call.args)}`);
    if (result) return dim(`  ← ${inert(result.name)} ${preview(result.response)}`);
    return text && !thought && !isInner ? inert(text) : [];
  });
  const { status } = marksOf(event);
  return status && status !== 'answered' ? [...lines, dim(`  (${status.replace('_', ' ')})`)] : lines;
}

/** Asks for an approval. The arguments are shown in full, since they are what is approved. */
export const question = ({ tool, args }: Approval): string =>
  inert(
    `  Approve ${tool} ${spelledOut(JSON.stringify(args))}? Answer y or n, or write on and leave it pending.`,
  );

function preview(value: unknown): string {
  const json = inert(JSON.stringify(value ?? {}));
  return json.length > PREVIEW_CHARS ? `${cut(json, PREVIEW_CHARS)}…` : json;
}

/** Removes control characters, so that text from a model or a tool cannot send escape sequences to the terminal. */
export const inert = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '');

/** One line, with tabs between the fields and a dash for one that is missing. */
export const tabbed = (fields: (string | null)[]): string =>
  fields.map((field) => inert((field ?? '-').replace(/\s+/g, ' '))).join('\t');
