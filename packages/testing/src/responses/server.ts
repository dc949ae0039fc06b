import { randomBytes } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { type Asked, EventStreamStandIn, type NamedEvent, type Said } from '../event-stream.ts';
import { type Issued, type Item, type ResponsesRequest, refusalOf } from './rules.ts';

const KEY = 'responses-stand-in-key';
const USAGE = { input_tokens: 30, input_tokens_details: { cached_tokens: 12 }, output_tokens: 8 };

const newId = (kind: string): string => `${kind}_${randomBytes(12).toString('hex')}`;
const textIn = (content: Item['content']): string =>
  (Array.isArray(content) ? content[0]?.text : content) ?? '';

/** OpenAI's Responses API on loopback, with scripted replies. It answers 400 to what OpenAI would. */
export class ResponsesStandIn extends EventStreamStandIn<ResponsesRequest> {
  protected readonly path = '/v1/responses';
  readonly #issued = new Map<string, Issued>();

  static start(): Promise<ResponsesStandIn> {
    return new ResponsesStandIn().listen();
  }

  get settings(): Record<string, string> {
    return { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${this.url}/v1` };
  }

  protected admits({ authorization }: IncomingHttpHeaders): boolean {
    return authorization === `Bearer ${KEY}`;
  }

  protected refusalOf(request: ResponsesRequest): string | undefined {
    return refusalOf(request, this.#issued);
  }

  protected askedIn(request: ResponsesRequest): Asked<ResponsesRequest> {
    const [message, ...since] = request.input.slice(
      request.input.findLastIndex(({ role }) => role === 'user'),
    );
    const results = since.filter(({ output }) => output).map(({ output }) => JSON.parse(textIn(output)));
    return { request, message: textIn(message?.content), results };
  }

  protected eventsOf(said: Said, request: ResponsesRequest): NamedEvent[] {
    const { stop, breaksWith: code } = said;
    const events = [
      { type: 'response.created', response: { id: newId('resp'), created_at: 1, model: request.model } },
      ...this.#itemsOf(said, request).flatMap(([item, ...deltas], output_index) => [
        { type: 'response.output_item.added', output_index, item: { ...item, encrypted_content: null } },
        ...deltas.map((delta) => ({ ...delta, output_index, item_id: item.id })),
        { type: 'response.output_item.done', output_index, item: { ...item, status: 'completed' } },
      ]),
    ];
    if (code)
      return [
        ...events,
        {
          type: 'response.failed',
          sequence_number: 1,
          response: { error: { code, message: 'Scripted failure' } },
        },
      ];
    if (stop === null) return events;
    const response = { usage: USAGE, incomplete_details: stop && { reason: stop } };
    return [...events, { type: stop ? 'response.incomplete' : 'response.completed', response }];
  }

  /** Each item, and then its deltas. */
  #itemsOf(
    { thought, text, calls = [] }: Said,
    { model, include }: ResponsesRequest,
  ): [Item, ...NamedEvent[]][] {
    const items: [Item, ...NamedEvent[]][] = [];
    if (thought !== undefined) {
      const encrypted_content = include?.includes('reasoning.encrypted_content')
        ? newId('secret')
        : undefined;
      const summary = thought
        ? [{ type: 'response.reasoning_summary_text.delta', summary_index: 0, delta: thought }]
        : [];
      const id = newId('rs');
      this.#issued.set(id, { model, encrypted_content });
      items.push([{ type: 'reasoning', id, encrypted_content }, ...summary]);
    }
    if (text) {
      const id = newId('msg');
      this.#issued.set(id, { model, after: items[0]?.[0].id });
      const deltas = [...text].map((delta) => ({ type: 'response.output_text.delta', delta }));
      items.push([
        { type: 'message', id, phase: calls.length > 0 ? 'commentary' : 'final_answer' },
        ...deltas,
      ]);
    }
    for (const { name, args } of calls) {
      const call = {
        type: 'function_call',
        id: newId('fc'),
        call_id: newId('call'),
        name,
        arguments: JSON.stringify(args),
      };
      items.push([call]);
    }
    return items;
  }
}
