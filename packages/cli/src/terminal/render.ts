import { styleText } from 'node:util';
import { CONFIRMATION, type Event, isFromSubAgent, marksOf, partsOf } from '@recado/contracts';
import type { Approval } from '@recado/sdk';
import { cut, spelledOut } from '@recado/text';
import { printable } from './text.ts';

const PREVIEW_CHARS = 100;

export const dim = (text: string): string => (process.stdout.isTTY ? styleText('dim', text) : text);

export function renderEvent(event: Event): string[] {
  if (event.author === 'user' || event.author === 'business') return [];
  // What a sub-agent and its caller say to each other already shows as a call and its result.
  const isInner = isFromSubAgent(event);
  const lines = partsOf(event).flatMap(({ text, thought, functionCall: call, functionResponse: result }) => {
    if (call?.name === CONFIRMATION) return [];
    if (call) return dim(`  → ${printable(call.name)} ${preview(call.args)}`);
    if (result) return dim(`  ← ${printable(result.name)} ${preview(result.response)}`);
    return text && !thought && !isInner ? printable(text) : [];
  });
  const { status } = marksOf(event);
  return status && status !== 'answered' ? [...lines, dim(`  (${status.replace('_', ' ')})`)] : lines;
}

/** Asks for an approval. The arguments are shown in full, since they are what is approved. */
export const question = ({ tool, args }: Approval): string =>
  printable(
    `  Approve ${tool} ${spelledOut(JSON.stringify(args))}? Answer y or n, or write on and leave it pending.`,
  );

function preview(value: unknown): string {
  const json = printable(JSON.stringify(value ?? {}));
  return json.length > PREVIEW_CHARS ? `${cut(json, PREVIEW_CHARS)}…` : json;
}
