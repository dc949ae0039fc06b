import { type Answer, type Ask, type Part, Refusal } from '@recado/contracts';
import type { Bus } from '@recado/platform';
import { asJson, type Detail } from './details.ts';

type Shown = NonNullable<Answer<'prompt.shown'>>;

/** The whole prompt, with nothing truncated. */
export interface Prompt extends Pick<Shown, 'model' | 'instruction' | 'toolsOff'> {
  tools: Detail[];
  /** One for each part, in order. */
  contents: Detail[];
}

export async function readPrompt(bus: Bus, question: Ask<'prompt.shown'>): Promise<Prompt> {
  const shown = await bus.ask('prompt.shown', question);
  if (!shown) throw new Refusal('not-found', 'The prompt of this call was not recorded.');
  return {
    ...shown,
    tools: shown.tools.map(({ name, ...declared }) => ({ label: name, text: asJson(declared) ?? '' })),
    contents: shown.contents.flatMap(({ role, parts }) =>
      (parts ?? []).map((part) => asDetail(role ?? 'user', part)),
    ),
  };
}

function asDetail(role: string, part: Part): Detail {
  const { text, thought, functionCall: call, functionResponse: result } = part;
  if (call) return { label: `${role} calls ${call.name}`, text: asJson(call.args ?? {}) ?? '' };
  if (result)
    return { label: `result of ${result.name}`, text: asJson(result.parts ? result : result.response) ?? '' };
  return { label: thought ? `${role} thinks` : role, text: text ?? asJson(part) ?? '' };
}
