import {
  type Answer,
  type Ask,
  decodeJson,
  encodeJson,
  NOTICES,
  type Notice,
  type NoticeName,
  Problem,
  type ProblemCode,
  QUERIES,
  type QueryName,
} from '@recado/contracts';
import type { Stop } from '../lifecycle.ts';
import type { Log } from '../log.ts';
import type { Transport } from './transport.ts';

type Reply = { answer: unknown } | { problem: ProblemCode; detail: string };

const QUERY_TIMEOUT_MS = 15_000;

/** Queries and notices, typed and checked by the contracts. Facts go through the mailbox. */
export class Bus {
  constructor(
    readonly transport: Transport,
    private readonly log: Log,
  ) {}

  /** Throws a `Problem`: the one that the other service raised, or `unavailable` if it is silent. */
  async ask<Name extends QueryName>(
    name: Name,
    question: Ask<Name>,
    timeoutMs: number = QUERY_TIMEOUT_MS,
  ): Promise<Answer<Name>> {
    const { to, answer } = QUERIES[name];
    const text = await this.transport
      .request(`recado.queries.${name}`, encodeJson(question), timeoutMs)
      .catch(() => {
        throw new Problem('unavailable', `The ${to} service did not answer. Try again shortly.`);
      });
    const reply = decodeJson(text) as Reply;
    if ('problem' in reply) throw new Problem(reply.problem, reply.detail);
    return answer.parse(reply.answer) as Answer<Name>;
  }

  answer<Name extends QueryName>(name: Name, handle: (question: Ask<Name>) => Promise<Answer<Name>>): Stop {
    const { to, ask } = QUERIES[name];
    const reply = async (text: string): Promise<Reply> => {
      try {
        return { answer: await handle(ask.parse(decodeJson(text)) as Ask<Name>) };
      } catch (err) {
        if (err instanceof Problem) return { problem: err.code, detail: err.message };
        this.log.error({ err, query: name }, 'a query failed');
        return {
          problem: 'unavailable',
          detail: `The ${to} service failed to answer. Its log has the cause.`,
        };
      }
    };
    return this.transport.respond(`recado.queries.${name}`, async (text) => encodeJson(await reply(text)));
  }

  notify<Name extends NoticeName>(name: Name, key: string, notice: Notice<Name>): void {
    this.transport.broadcast(`recado.notices.${name}.${key}`, JSON.stringify(notice));
  }

  listen<Name extends NoticeName>(
    name: Name,
    key: string,
    hear: (notice: Notice<Name>) => void,
    group?: string,
  ): Stop {
    const parse = (text: string): Notice<Name> => NOTICES[name].parse(JSON.parse(text)) as Notice<Name>;
    return this.transport.listen(`recado.notices.${name}.${key}`, (text) => hear(parse(text)), group);
  }
}
