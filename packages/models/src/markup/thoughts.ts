// Takes out of a model's text the reasoning that it wrote in tags.
import { jsonEnd } from './json-calls.ts';
import {
  followsQuote,
  isInSentence,
  type Mark,
  markPattern,
  nextMark,
  type Progress,
  sentenceGoesOn,
  textAfter,
  textBefore,
} from './scan.ts';

export interface Split {
  thoughts: string[];
  /** While the reply streams, this stops before anything that may turn out to be a thought. */
  said: string;
  /** Where the last closing tag that nothing opened ends, or 0. All before it is a thought. */
  unopenedEnd: number;
}

const NAME = String.raw`(?:\w{1,12}:)?(?:think|thinking|thoughts?|reasoning|reflection|scratchpad)`;
/** Beside the XML-like tags, these are the marks of Magistral, Kimi, Command, OpenThinker, Gemma and gpt-oss. */
const OPENING = [
  String.raw`<${NAME}(?: [^<>\n]{0,60})?>`,
  String.raw`\[THINK\](?!\()|◁think▷|<\|(?:START_THINKING|begin_of_thought)\|>`,
  String.raw`<\|channel>thought|<\|channel\|>analysis<\|message\|>`,
].join('|');
const CLOSING = [
  `</${NAME} ?>`,
  String.raw`\[/THINK\]|◁/think▷|<\|(?:END_THINKING|end_of_thought)\|>`,
  String.raw`<channel\|>|(?:<\|end\|><\|start\|>assistant)?<\|channel\|>final<\|message\|>`,
].join('|');
const TAGS = markPattern(OPENING, `(?<closing>${CLOSING})`);
const TAGS_OR_CALL = markPattern(OPENING, `(?<closing>${CLOSING})`, String.raw`(?<call>\{\s{0,40}"name":)`);
const CLOSING_TAGS = new RegExp(CLOSING, 'giu');
const KIND = /think|thought|reasoning|reflection|scratchpad|channel/i;

/** What stands between two tags that are named together, as in "<think> and </think>". */
const JOINS_TWO_TAGS = /^( \p{Ll}{1,3} |\p{Lo}| ?(\.{3}|…|\/) ?)$/u;
/** What stands for a thought in an example, as in "the <think>some notes</think> block". */
const PLACEHOLDER = /^[\p{Ll} ]{1,30}$/u;
const CONTINUES_SENTENCE = /^($|[.,;]| [\p{Ll}\p{Lo}|])/u;
const HAS_NO_SPACES = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{2}$/u;
/** How many closing tags a thought may talk about before its own. */
const MAX_MENTIONS = 20;

type Span = Pick<Mark, 'start' | 'end'>;

/** With `startsInThought`, the chat template is known to open a thought before the model's first word. */
export function splitThoughts(text: string, progress: Progress, startsInThought: boolean): Split {
  const split: Split = { thoughts: [], said: '', unopenedEnd: 0 };
  const lastClosing = [...text.matchAll(CLOSING_TAGS)].at(-1)?.index ?? -1;
  const isStreaming = progress === 'streaming';
  let wordsStart = 0;
  let wordsEnd = text.length;
  let needsTrim = false;
  const addWords = (end: number): void => {
    const words = text.slice(wordsStart, end);
    split.said += needsTrim ? words.trimStart() : words;
  };

  for (let tag = nextTag(text, 0, progress); tag; ) {
    const { closing } = tag.groups;
    const mention = closing
      ? mentionedClosing(text, tag)
      : mentionedOpening(text, tag, progress, tag.end <= lastClosing);
    const close = mention ?? (closing ? tag : closingTagOf(text, tag, progress));
    if (isStreaming && (tag.mayBeCode || mention || !close)) {
      wordsEnd = tag.start;
      break;
    }
    const end = close?.end ?? text.length;
    if (!mention) {
      addWords(tag.start);
      split.thoughts.push(closing ? split.said : text.slice(tag.end, close?.start));
      if (closing) Object.assign(split, { said: '', unopenedEnd: end });
      [wordsStart, needsTrim] = [end, split.said.slice(-1).trim() === ''];
    }
    tag = nextTag(text, end, progress);
  }
  addWords(wordsEnd);

  if (split.thoughts.length > 0) return { ...split, said: split.said.trim() };
  return startsInThought && progress !== 'whole' ? { ...split, thoughts: [text], said: '' } : split;
}

/** Passes over the JSON of a written call, since a tag in its arguments is data. */
function nextTag(text: string, from: number, progress: Progress): Mark | undefined {
  let mark = nextMark(text, TAGS_OR_CALL, from, progress);
  while (mark?.groups.call) {
    const end = jsonEnd(text, mark.start);
    if (end === undefined) {
      const tag = nextMark(text, TAGS, mark.end, progress);
      return tag && { ...tag, mayBeCode: progress === 'streaming' };
    }
    mark = nextMark(text, TAGS_OR_CALL, end, progress);
  }
  return mark;
}

/** Gives the tag if it is a word of a sentence, as in "Close it with </think>." */
function mentionedClosing(text: string, tag: Span): Span | undefined {
  const isMention =
    tag.start === 0
      ? startsLowerCase(text, tag.end)
      : isInSentence(text, tag.start) && sentenceGoesOn(text, tag.end);
  return isMention ? tag : undefined;
}

/** Gives the tag, or the closing tag that is named with it, if the text only talks about it. In doubt it is a thought. */
function mentionedOpening(
  text: string,
  tag: Span,
  progress: Progress,
  isClosedLater: boolean,
): Span | undefined {
  const inSentence = isInSentence(text, tag.start);
  const next = nextMark(text, TAGS, tag.end, progress);
  if (next?.groups.closing) {
    const between = text.slice(tag.end, next.start);
    const isPlaceholder = PLACEHOLDER.test(between) && textAfter(text, next.end).trim() !== '';
    const isNamed =
      JOINS_TWO_TAGS.test(between) ||
      followsQuote(text, tag.start) ||
      (inSentence && (isPlaceholder || CONTINUES_SENTENCE.test(between)));
    return isNamed && sentenceGoesOn(text, next.end) ? next : undefined;
  }
  if (inSentence) return sentenceGoesOn(text, tag.end) ? tag : undefined;
  const neighbours = textBefore(text, tag.start).slice(-1) + textAfter(text, tag.end).slice(0, 1);
  const readsAsWord = startsLowerCase(text, tag.end) || HAS_NO_SPACES.test(neighbours);
  return readsAsWord && !isClosedLater && progress !== 'truncated' ? tag : undefined;
}

const startsLowerCase = (text: string, at: number): boolean => /^ \p{Ll}/u.test(textAfter(text, at));

/** The first closing tag of the same kind that the thought does not just talk about. Once the reply has ended, any will do. */
function closingTagOf(text: string, opening: Span, progress: Progress): Span | undefined {
  const kindOf = ({ start, end }: Span): unknown => KIND.exec(text.slice(start, end))?.[0].toLowerCase();
  const others: Span[] = [];
  for (const { 0: tag, index } of text.slice(opening.end).matchAll(CLOSING_TAGS)) {
    const closing = { start: opening.end + index, end: opening.end + index + tag.length };
    if (kindOf(closing) === kindOf(opening) && !mentionedClosing(text, closing)) return closing;
    if (others.push(closing) > MAX_MENTIONS) break;
  }
  return progress === 'streaming' ? undefined : others[0];
}
