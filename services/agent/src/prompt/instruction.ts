import { encodeJson, type JsonObject } from '@recado/contracts';
import { clean } from '@recado/text';

/** Replaces `{name}` where the state has that name, and `{name?}` in any case, in one pass. All other braces are text. */
export function fillInstruction(instruction: string, state: JsonObject): string {
  const filled = instruction.replace(
    /\{((?:app:|user:|temp:)?\w+)(\?)?\}/g,
    (placeholder, name: string, isOptional) => {
      if (isOptional && (!Object.hasOwn(state, name) || state[name] === null)) return '';
      if (!Object.hasOwn(state, name)) return placeholder;
      return typeof state[name] === 'string' ? state[name] : encodeJson(state[name]);
    },
  );
  return clean(filled);
}
