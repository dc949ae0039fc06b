import { randomBytes } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { type Asked, EventStreamStandIn, type NamedEvent, type Said } from '../event-stream.ts';
import { type AnthropicRequest, type Block, prefixOf, refusalOf, type Signed } from './rules.ts';

const KEY = 'anthropic-stand-in-key';
/** The instruction with the tools counts as one message. */
const TOKENS_PER_MESSAGE = 10;

/** Anthropic's Messages API on loopback, with scripted replies and a cache. It answers 400 to what Anthropic would. */
export class AnthropicStandIn extends EventStreamStandIn<AnthropicRequest> {
  protected readonly path = '/v1/messages';
  readonly #signed = new Map<string, Signed>();
  readonly #cached = new Set<string>();

  static start(): Promise<AnthropicStandIn> {
    return new AnthropicStandIn().listen();
  }

  get settings(): Record<string, string> {
    return { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: this.url };
  }

  protected admits(headers: IncomingHttpHeaders): boolean {
    return headers['x-api-key'] === KEY && 'anthropic-version' in headers;
  }

  protected refusalOf(request: AnthropicRequest, headers: IncomingHttpHeaders): string | undefined {
    return refusalOf(request, String(headers['anthropic-beta']), this.#signed);
  }

  protected askedIn(request: AnthropicRequest): Asked<AnthropicRequest> {
    const blocks = request.messages.flatMap(({ role, content }) => (role === 'user' ? content : []));
    const [message, ...since] = blocks.slice(blocks.findLastIndex(({ type }) => type === 'text'));
    const results = since.flatMap(
      ({ content }) => (Array.isArray(content) ? content[0]?.text : content) ?? [],
    );
    return { request, message: message?.text ?? '', results: results.map((result) => JSON.parse(result)) };
  }

  protected eventsOf(said: Said, request: AnthropicRequest): NamedEvent[] {
    const { stop = said.calls ? 'tool_use' : 'end_turn', breaksWith } = said;
    const events = [
      {
        type: 'message_start',
        message: { id: 'msg_1', model: request.model, usage: this.#inputUsage(request) },
      },
      { type: 'ping' },
      ...this.#blocksOf(said, request).flatMap(([content_block, ...deltas], index) => [
        { type: 'content_block_start', index, content_block },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
    ];
    if (breaksWith)
      return [...events, { type: 'error', error: { type: breaksWith, message: 'Scripted failure' } }];
    if (stop === null) return events;
    const ending = { type: 'message_delta', delta: { stop_reason: stop }, usage: { output_tokens: 9 } };
    return [...events, ending, { type: 'message_stop' }];
  }

  /** Each block as it opens, and then its deltas. */
  #blocksOf({ thought: thinking, text, calls = [] }: Said, request: AnthropicRequest): object[][] {
    const blocks: object[][] = [];
    if (thinking !== undefined) {
      const signature = randomBytes(16).toString('base64');
      this.#signed.set(signature, {
        model: request.model,
        thinking,
        prefix: prefixOf(request, request.messages.length),
      });
      blocks.push([
        { type: 'thinking', thinking: '' },
        { type: 'thinking_delta', thinking },
        { type: 'signature_delta', signature },
      ]);
    }
    if (text)
      blocks.push([
        { type: 'text', text: '' },
        ...[...text].map((letter) => ({ type: 'text_delta', text: letter })),
      ]);
    for (const { name, args } of calls) {
      const id = `toolu_${randomBytes(12).toString('hex')}`;
      blocks.push([
        { type: 'tool_use', id, name, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(args) },
      ]);
    }
    return blocks;
  }

  /** Only a prefix that ends at a mark is kept. `input_tokens` leaves out what was read from the cache or written to it. */
  #inputUsage(request: AnthropicRequest): object {
    const isMarked = (blocks: Block[] = []): boolean => blocks.some((block) => block.cache_control);
    const marks = [request.system, ...request.messages.map(({ content }) => content)].map(isMarked);
    const prefixes = marks.map((_mark, count) => prefixOf(request, count));
    const cacheable = marks.lastIndexOf(true) + 1;
    const read = prefixes.slice(0, cacheable).findLastIndex((prefix) => this.#cached.has(prefix)) + 1;
    for (const prefix of prefixes.filter((_prefix, count) => marks[count])) this.#cached.add(prefix);
    return {
      cache_read_input_tokens: read * TOKENS_PER_MESSAGE,
      cache_creation_input_tokens: (cacheable - read) * TOKENS_PER_MESSAGE,
      input_tokens: (marks.length - cacheable) * TOKENS_PER_MESSAGE,
    };
  }
}
