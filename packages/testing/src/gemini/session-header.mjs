// For `node --import` in a Recado under test. A request to a model does not name its session, so this adds a header
// that does. It reads the session from the span that each task runs in. The spans still record nothing.
import { AsyncLocalStorage } from 'node:async_hooks';
import { ProxyTracerProvider, trace } from '@opentelemetry/api';

const sessions = new AsyncLocalStorage();
const noopTracer = new ProxyTracerProvider().getTracer('noop');

trace.setGlobalTracerProvider({
  getTracer: () => ({
    startSpan: (...args) => noopTracer.startSpan(...args),
    startActiveSpan(name, options, work) {
      const start = () => noopTracer.startActiveSpan(name, options, work);
      const attributes = options.attributes ?? {};
      return 'session.id' in attributes ? sessions.run(attributes['session.id'], start) : start();
    },
  }),
});

const plainFetch = globalThis.fetch;
globalThis.fetch = (url, init) => {
  const session = sessions.getStore();
  if (!session || !String(url).startsWith(process.env.GOOGLE_GEMINI_BASE_URL)) return plainFetch(url, init);
  const headers = new Headers(init?.headers);
  headers.set('x-test-session', encodeURIComponent(session));
  return plainFetch(url, { ...init, headers });
};
