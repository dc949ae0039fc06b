import type { IncomingMessage, ServerResponse } from 'node:http';
import { buffer, json } from 'node:stream/consumers';
import { embeddingOf } from '../gemini/embeddings.ts';
import { LoopbackServer, sendJson } from '../loopback.ts';
import { uploadFault } from './audio.ts';
import { type OpenAiRequest, refusalOf } from './rules.ts';
import { type Asked, askedIn, type Reply, type Script, say } from './script.ts';

type Failure = Extract<Reply, { status: number }>;

const KEY = 'openai-stand-in-key';

/** OpenAI's HTTP API on loopback, with scripted replies. It answers 400 to what OpenAI would. */
export class StandIn extends LoopbackServer {
  script: Script = () => say('ok');
  /** Makes the embedder one of a single size, which refuses to be asked for any. */
  fixedDimensions?: number;
  /** Makes the embedder llama.cpp's, which fails a whole batch over one text of more characters than this. */
  longestText = Number.POSITIVE_INFINITY;
  /** The model behind every name, as on a gateway with aliases. */
  behind?: string;
  fingerprint?: string;
  /** Gives a recording's words, or a failure. */
  transcriber: (file: File, form: FormData) => string | Failure = () => 'ok';
  readonly asked: Asked[] = [];
  /** Why chat requests were refused. A test of Recado expects this to stay empty. */
  readonly refusals: string[] = [];

  static start(): Promise<StandIn> {
    return new StandIn().listen();
  }

  get settings(): { OPENAI_API_KEY: string; OPENAI_BASE_URL: string } {
    return { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${this.url}/v1` };
  }

  protected async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { authorization } = request.headers;
    if (authorization !== `Bearer ${KEY}`)
      return fail(response, { status: 401, message: `Incorrect API key provided: ${authorization}` });
    if (request.url === '/v1/audio/transcriptions') return this.#transcribe(request, response);
    const body = await json(request);
    if (request.url === '/v1/chat/completions') return this.#chat(body as OpenAiRequest, response);
    if (request.url === '/v1/embeddings') return this.#embed(body as { input: string[] }, response);
    return fail(response, { status: 404 });
  }

  async #chat(request: OpenAiRequest, response: ServerResponse): Promise<void> {
    const refusal = refusalOf(request, this.behind);
    if (refusal) {
      this.refusals.push(refusal);
      return fail(response, { status: 400, message: refusal });
    }

    const asked = askedIn(request);
    this.asked.push(asked);
    const reply = await this.script(asked);
    if ('status' in reply) return fail(response, reply);

    const { deltas, finishReason = 'stop', usage } = reply;
    const write = (chunk: object): boolean =>
      response.write(
        `data: ${JSON.stringify({ model: request.model, system_fingerprint: this.fingerprint, ...chunk })}\n\n`,
      );
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const delta of deltas) write({ choices: [{ index: 0, delta, finish_reason: null }] });
    if (finishReason !== null) {
      write({ choices: [{ index: 0, delta: {}, finish_reason: finishReason }] });
      if (request.stream_options?.include_usage)
        write({ choices: [], usage: { prompt_tokens: 20, completion_tokens: 7, ...usage } });
      response.write('data: [DONE]\n\n');
    }
    response.end();
  }

  async #transcribe(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const headers = { 'content-type': request.headers['content-type'] ?? '' };
    const form = await new Response(new Uint8Array(await buffer(request)), { headers }).formData();
    const fault = await uploadFault(form);
    const text = fault ? { status: 400, message: fault } : this.transcriber(form.get('file') as File, form);
    if (typeof text !== 'string') return fail(response, text);
    const usage =
      form.get('model') === 'whisper-1'
        ? { type: 'duration', seconds: 30 }
        : { type: 'tokens', input_tokens: 300, output_tokens: 20, total_tokens: 320 };
    sendJson(response, 200, { text, usage });
  }

  /** Only each vector's index says which text it is for, so they are sent last first. */
  #embed({ input, dimensions }: { input: string[]; dimensions?: number }, response: ServerResponse): void {
    if (dimensions && this.fixedDimensions) {
      fail(response, { status: 400, message: 'This model does not support specifying dimensions.' });
      return;
    }
    if (input.some((text) => text.length > this.longestText)) {
      fail(response, {
        status: 500,
        message: 'input is too large to process. increase the physical batch size',
      });
      return;
    }
    const size = dimensions ?? this.fixedDimensions ?? 1536;
    const data = input.map((text, index) => ({ index, embedding: embeddingOf(text, size) }));
    const tokens = input.join(' ').split(' ').length;
    sendJson(response, 200, { data: data.reverse(), usage: { prompt_tokens: tokens, total_tokens: tokens } });
  }
}

function fail(
  response: ServerResponse,
  { status, message = 'Scripted failure', code, headers }: Failure,
): void {
  sendJson(response, status, { error: { message, code } }, headers);
}
