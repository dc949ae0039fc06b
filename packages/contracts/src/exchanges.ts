import { callsOf, type Event, type FunctionCall, type FunctionResponse, responsesOf } from './adk.ts';

/** A tool call, and its response if the log has one. */
export interface Exchange {
  call: FunctionCall;
  callEvent: Event;
  response?: FunctionResponse;
  responseEvent?: Event;
}

/**
 * Pairs calls with responses, in call order. Logs from elsewhere reuse ids, lack them, or answer one call
 * twice: so a response goes to the latest event that could have asked for it, and a later answer wins.
 * Branches interleave, so a response looks in its own first. A response to no call is left out.
 */
export function exchangesOf(events: Event[]): Exchange[] {
  const rounds: Exchange[][] = [];
  for (const event of events) {
    const calls = callsOf(event);
    if (calls.length > 0) rounds.push(calls.map((call) => ({ call, callEvent: event })));

    for (const response of responsesOf(event)) {
      const asked = ({ call }: Exchange): boolean =>
        call.id && response.id ? call.id === response.id : call.name === response.name;
      const askedHere = (exchange: Exchange): boolean =>
        exchange.callEvent.branch === event.branch && asked(exchange);
      const round =
        rounds.findLast((round) => round.some(askedHere)) ?? rounds.findLast((round) => round.some(asked));
      const candidates = round?.filter(asked) ?? [];
      const exchange = candidates.find((candidate) => !candidate.response) ?? candidates.at(-1);
      if (exchange) Object.assign(exchange, { response, responseEvent: event });
    }
  }
  return rounds.flat();
}
