// Recado, from a page. It holds a token for this visitor alone, and gets another when that one is refused.
const RETRY_MS = 1000;
const pause = () => new Promise((resolve) => setTimeout(resolve, RETRY_MS));

let visitor;

async function signIn() {
  const response = await fetch('/token', { method: 'POST' });
  if (!response.ok) throw new Error('The chat is away.');
  return response.json();
}

/** Recado said no, and would say it again. */
class Refused extends Error {}

/** A path that starts with `/sessions` is the visitor's, and any other the app's. */
export async function request(path, { body, headers } = {}, isRenewed = false) {
  visitor ??= signIn();
  const { url, app, user, token } = await visitor.catch((error) => {
    visitor = undefined;
    throw error;
  });
  const owner = path.startsWith('/sessions') ? `/users/${encodeURIComponent(user)}` : '';
  const response = await fetch(`${url}/v1/apps/${app}${owner}${path}`, {
    method: body ? 'POST' : 'GET',
    headers: {
      authorization: `Bearer ${token}`,
      ...(body && { 'content-type': 'application/json' }),
      ...headers,
    },
    body: JSON.stringify(body),
  });
  if (response.ok) return response;
  if (response.status === 401 && !isRenewed) {
    visitor = undefined;
    return request(path, { body, headers }, true);
  }
  throw new (response.status < 500 ? Refused : Error)((await response.json()).detail);
}

/** Tries until Recado has it. That is safe for a decision, and for a message with an `id`. */
export async function deliver(path, body) {
  for (;;) {
    try {
      return await request(path, { body });
    } catch (error) {
      if (error instanceof Refused) throw error;
      await pause();
    }
  }
}

/** Gives every event of a session once, from the first, through any lost connection. `EventSource` can send no token. */
export async function follow(session, on) {
  for (let last = '0'; ; await pause()) {
    try {
      const { body } = await request(`${session}/stream`, { headers: { 'last-event-id': last } });
      on.connection(true);
      for await (const { id = last, event, data } of framesOf(body)) {
        last = id;
        on[event]?.(JSON.parse(data));
      }
    } catch (error) {
      console.warn(error);
      on.connection(false);
    }
  }
}

async function* framesOf(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = '', read = await reader.read(); !read.done; read = await reader.read()) {
    const frames = (rest + read.value).split('\n\n');
    rest = frames.pop();
    for (const frame of frames)
      yield Object.fromEntries(frame.split('\n').map((line) => line.split(/: (.*)/s)));
  }
}
