// Differences between OpenAI-compatible servers. Each is guessed from the model's name, and corrected when the server refuses.
import type { ModelError } from '../errors.ts';

/** For each quirk: the model names assumed to have it, and the error message that shows the assumption to be wrong. */
const QUIRKS = {
  /** Every message of the model must come back with its `reasoning_content`. */
  wantsReasoning: { names: /deepseek|kimi/i, refusal: /reasoning_content/ },
  /** Calls must come back with Gemini's signatures. */
  wantsSignatures: { names: /gemini/i, refusal: /thought.?signature|extra_content/i },
  /** Tools are taken only with a `reasoning_effort` of `none`. */
  toolsStopThinking: {
    names: /^gpt-5\.[4-9]/,
    refusal: /tools.*reasoning_effort|reasoning_effort.*tools/is,
  },
  /** It cannot be told how much to think. */
  takesNoEffort: { names: /^gpt-[34]/, refusal: /reasoning_effort|support thinking/ },
  /** `max_tokens` must be sent as `max_completion_tokens`. */
  countsCompletionTokens: {
    names: /^(gpt-[4-9]|o\d)/,
    refusal: /(unsupported|unknown|unrecognized|extra).*max_(completion_)?tokens/is,
  },
  /** Only the default temperature is taken. */
  fixesTemperature: { names: /^(gpt-[5-9]|o\d)/, refusal: /unsupported.*temperature|invalid temperature/is },
  /** Tools that are declared may be called, whatever `tool_choice` says. */
  ignoresToolChoice: { names: undefined, refusal: undefined },
};
export type Quirk = keyof typeof QUIRKS;

/** The quirks that one model's server has confirmed or ruled out. */
export type KnownQuirks = Partial<Record<Quirk, boolean>>;

const ALL = Object.keys(QUIRKS) as Quirk[];

export const assumedQuirks = (model: string, known: KnownQuirks): ReadonlySet<Quirk> =>
  new Set(ALL.filter((quirk) => known[quirk] ?? QUIRKS[quirk].names?.test(model)));

export const quirkForError = ({ fault, message }: ModelError): Quirk | undefined =>
  fault === 'rejected' ? ALL.find((quirk) => QUIRKS[quirk].refusal?.test(message)) : undefined;
