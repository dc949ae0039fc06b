// Finds the tool calls that a model wrote into its text, as it does when its server has no parser for them.
import type { FunctionCall } from '@recado/contracts';
import { isBlank } from '@recado/text';
import type { ToolDeclaration } from '../chat.ts';
import { portableName } from '../names.ts';
import {
  ARGUMENT_KEYS,
  allCalls,
  callsInJson,
  IGNORED_KEYS,
  jsonEnd,
  NAME_KEYS,
  WRAPPER_KEYS,
} from './json-calls.ts';
import {
  isInSentence,
  type Mark,
  markPattern,
  nextMark,
  type Progress,
  sentenceGoesOn,
  textAfter,
  textBefore,
} from './scan.ts';

export interface Written {
  /** The words before the first call. Those after it are dropped, since the model wrote them without its result. */
  said: string;
  /** It is `unclear` if the call cannot be read, or may be only an example. Such a call is neither run nor sent. */
  calls?: FunctionCall[] | 'unclear';
}

const TAG_NAME = String.raw`(?:\w{1,12}:)?(?:tool[_-]?calls?|function_calls?|tool_use)`;
/** Marks that JSON may follow. */
const OPENING = String.raw`<\|?${TAG_NAME}\|?>|\[TOOL_(?:CALLS?|REQUEST)\]|<\|python_tag\|>`;
const CLOSING = String.raw`</${TAG_NAME}>|\[(?:/TOOL_CALLS?|END_TOOL_REQUEST)\]`;
/** Marks of the forms that are not JSON. */
const OTHER_FORMS = [
  String.raw`<function=[^<>\s]{1,80}>|<(?:invoke|tool_call|function) name=|<\|channel\|>commentary`,
  String.raw`<[|｜](?:tool[_▁]calls?[_▁]\w*(?:begin|start)|DSML)[|｜]|<start_function_call>|\x60{3}tool_(?:code|call)`,
].join('|');
const keyIn = (...keys: string[]): string => String.raw`["'](?:${keys.join('|')})["']\s{0,9}:`;
const FIRST_KEY = keyIn(...NAME_KEYS, ...ARGUMENT_KEYS, ...WRAPPER_KEYS, ...IGNORED_KEYS);
/** What a call in Python's syntax may have before the tool's name. */
const CALLEE_PREFIXES = ['', 'functions.', 'default_api.', 'print(default_api.'];

const MARKS = markPattern(
  OPENING,
  OTHER_FORMS,
  String.raw`(?<json>(?:\[\s{0,40})?\{\s{0,40}${FIRST_KEY})`,
  String.raw`^\[?(?:print\()?(?:\w{1,20}\.)?(?<callee>[\w-]{1,64})\(\s{0,9}(?:\w{1,64} ?[=:]|[{"')])`,
);
const BETWEEN_CALLS = new RegExp(String.raw`\s*(?:${OPENING}|${CLOSING}|[,;](?=\s*\{))`, 'iuy');
const JSON_START = /\s*(?=\{|\[\s*\{)/y;
const NAMES = new RegExp(String.raw`${keyIn(...NAME_KEYS)}\s*["']([\w.:-]+)["']`, 'g');
const HAS_ARGUMENTS = new RegExp(keyIn(...ARGUMENT_KEYS));
const IS_NESTED = /("\s*:|[}\]],)\s*$/;
const UNFINISHED_JSON = /(\[\s*)?(\{\s*(["']\w*["']?\s*)?)?$/;
/** No unfinished mark is longer. */
const MAX_MARK_CHARS = 160;

/** While the reply streams, `said` stops before anything that may turn out to be a call. */
export function splitCalls(text: string, tools: ToolDeclaration[], progress: Progress): Written {
  const isStreaming = progress === 'streaming';
  if (isCallInBlock(text, tools, progress)) return { said: '', calls: 'unclear' };

  for (let mark = nextMark(text, MARKS, 0, progress); mark; ) {
    const { end, calls } = judge(text, mark, tools);
    const mayChange = !mark.groups.callee && (!mark.groups.json || end === text.length);
    if (calls || (isStreaming && mayChange)) return { said: text.slice(0, mark.start).trimEnd(), calls };
    mark = nextMark(text, MARKS, end, progress);
  }
  return { said: isStreaming ? withoutUnfinishedCall(text, tools) : text };
}

/** Gives no `calls` for a mark that is part of the model's words. */
function judge(text: string, mark: Mark, tools: ToolDeclaration[]): { end: number } & Pick<Written, 'calls'> {
  const { callee, json } = mark.groups;
  if (callee) return { end: mark.end, calls: isDeclared(callee, tools) ? 'unclear' : undefined };

  const { end, values } = readRun(text, mark);
  const calls = tools.length > 0 ? allCalls(values.map((value) => callsInJson(value, tools))) : undefined;
  const written = text.slice(mark.start, end);
  const namesTool = [...written.matchAll(NAMES)].some(([, name = '']) => isDeclared(name, tools));
  const isLast = isBlank(text.slice(end));

  if (json) {
    const isAlone = isLast && isBlank(text.slice(0, mark.start));
    if (calls && isAlone && (namesTool || written.includes('"arguments"'))) return { end, calls };
    const isCutOff = !/[}\]]$/.test(written);
    const isCall = namesTool && (calls || isCutOff || HAS_ARGUMENTS.test(written));
    return { end, calls: isCall && !IS_NESTED.test(textBefore(text, mark.start)) ? 'unclear' : undefined };
  }
  const inSentence = isInSentence(text, mark.start);
  if (values.length === 0) {
    const isMention = inSentence ? sentenceGoesOn(text, end) : /^ \p{Ll}+ /u.test(textAfter(text, end));
    return { end, calls: isMention && !/^["']\w/.test(textAfter(text, end)) ? undefined : 'unclear' };
  }
  if (inSentence && !isLast && sentenceGoesOn(text, end))
    return { end, calls: namesTool ? 'unclear' : undefined };
  return { end, calls: calls ?? 'unclear' };
}

/** The JSON values that follow one another from a mark on, with only tags and commas between them. */
function readRun(text: string, mark: Mark): { end: number; values: string[] } {
  const endOf = (pattern: RegExp, at: number): number | undefined => {
    pattern.lastIndex = at;
    return pattern.test(text) ? pattern.lastIndex : undefined;
  };
  const values: string[] = [];
  let end = mark.start;
  for (;;) {
    const tagEnd = endOf(BETWEEN_CALLS, end);
    const start = endOf(JSON_START, end);
    if (tagEnd) end = tagEnd;
    else if (start === undefined) return { end: Math.max(end, mark.end), values };
    else {
      end = jsonEnd(text, start) ?? text.length;
      values.push(text.slice(start, end));
    }
  }
}

const isDeclared = (name: string, tools: ToolDeclaration[]): boolean =>
  tools.some((tool) => name === tool.name || name === portableName(tool.name));

/** A code block is an example if words come with it. One that is the whole reply, and calls a tool in JSON, is not. */
function isCallInBlock(text: string, tools: ToolDeclaration[], progress: Progress): boolean {
  const [before, block, after = '', ...more] = text.split('```', 4);
  if (block === undefined || more.length > 0 || !isBlank(`${before}${after}`)) return false;
  const code = block.replace(/^\w*/, '').trim();
  if (!/^([[{]|$)/.test(code)) return false;
  const { said, calls } = splitCalls(code, tools, progress);
  if (progress === 'streaming') return said === '';
  return said === '' && (calls === 'unclear' || (calls ?? []).some(({ name }) => isDeclared(name, tools)));
}

function withoutUnfinishedCall(text: string, tools: ToolDeclaration[]): string {
  const lineStart = text.lastIndexOf('\n') + 1;
  const line = text.slice(lineStart).replace(/^\[/, '');
  const mayBecome = (call: string): boolean =>
    call.startsWith(line) || (line.startsWith(call) && /^\s*\w* ?$/.test(line.slice(call.length)));
  const mayBeCallee =
    line.length < MAX_MARK_CHARS &&
    tools.some(({ name }) => CALLEE_PREFIXES.some((prefix) => mayBecome(`${prefix}${name}(`)));
  const words = mayBeCallee ? text.slice(0, lineStart) : text;
  const [unfinished = ''] = UNFINISHED_JSON.exec(words.slice(-MAX_MARK_CHARS)) ?? [];
  return words.slice(0, words.length - unfinished.length);
}
