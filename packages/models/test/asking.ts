import { chooseChatModel } from '../src/index.ts';

export const newSignal = () => new AbortController().signal;

export const TOOLS = [
  { name: 'find', description: 'Finds.', parameters: { type: 'object', properties: {} } },
];
export const HELLO = { role: 'user', parts: [{ text: 'oi' }] };

/** A conversation in which the model said these parts, and then called a tool. */
export const afterCall = (said = [], thoughtSignature = undefined) => [
  HELLO,
  {
    role: 'model',
    parts: [...said, { functionCall: { id: 'c', name: 'find', args: {} }, thoughtSignature }],
  },
  { role: 'user', parts: [{ functionResponse: { id: 'c', name: 'find', response: {} } }] },
];

/** The model, with a way to ask it and a list of its warnings. */
export async function chosen(given, settings, generation) {
  const warnings = [];
  const model = await chooseChatModel(given, settings, generation, (text) => warnings.push(text));
  const ask = (prompt, signal = newSignal()) =>
    model.generate(
      { instruction: 'Help.', contents: [HELLO], tools: TOOLS, toolsOff: false, ...prompt },
      { signal, onChunk() {} },
    );
  return { ...model, ask, warnings };
}
