import { request } from 'undici';

/**
 * As much of `fetch` as a chat call needs, at two thirds of the cost. It follows no redirect and asks for no
 * compression. Like the SDK's own, it uses the global dispatcher and leaves deadlines to the caller.
 */
export async function plainFetch(url: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const { statusCode, headers, body } = await request(String(url), {
    method: init.method,
    headers: init.headers as Headers,
    body: init.body as string,
    signal: init.signal,
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  const chunks = body[Symbol.asyncIterator]();
  const stream = new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void body.destroy(),
  });
  return new Response(stream, {
    status: statusCode,
    headers: { 'content-type': `${headers['content-type']}` },
  });
}
