// Spans cost nothing until they are exported: without an SDK, OpenTelemetry's API does nothing.
import {
  type Attributes,
  context,
  propagation,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api';

export { SpanKind };

const tracer = trace.getTracer('recado');

/** Runs `work` in a span. Only a failure's type is recorded, since its message may quote a user. */
export function traced<T>(
  name: string,
  options: { kind?: SpanKind; attributes?: Attributes },
  work: (span: Span) => Promise<T>,
): Promise<T> {
  return tracer.startActiveSpan(name, options, async (span) => {
    try {
      return await work(span);
    } catch (error) {
      span.setStatus({ code: SpanStatusCode.ERROR });
      span.setAttribute('error.type', error instanceof Error ? error.constructor.name : '_OTHER');
      throw error;
    } finally {
      span.end();
    }
  });
}

/** The W3C `traceparent` of the running span, to be stored with work that continues elsewhere. */
export function currentTrace(): string | null {
  const carrier: { traceparent?: string } = {};
  propagation.inject(context.active(), carrier);
  return carrier.traceparent ?? null;
}

/** Runs `work` in the given trace, or outside any. */
export function continueTrace<T>(traceparent: string | null | undefined, work: () => T): T {
  return context.with(traceparent ? propagation.extract(ROOT_CONTEXT, { traceparent }) : ROOT_CONTEXT, work);
}

/** Binds `work` to the current trace, whoever calls it later. */
export const inThisTrace = <Work extends (...args: never[]) => unknown>(work: Work): Work =>
  context.bind(context.active(), work);
