// WhatsApp at its least orderly: it answers a send slowly, and its statuses come late, twice and out of order.
import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Api, WhatsAppStandIn } from '@recado/testing';
import type { Report } from '../speed/whatsapp.ts';
import { sendUntilAccepted } from './users.ts';

type Reply = ReturnType<WhatsAppStandIn['answer']>;

const WEBHOOK = '/v1/apps/clinic/channels/whatsapp';
/** Long enough that a fault finds sends in flight, and that a status can overtake the answer. */
const ANSWER_MS = 800;
const LATE_MS = 8_000;
const POST_EVERY_MS = 200;

export class UnrulyWhatsApp extends WhatsAppStandIn {
  /** The ids of the messages that are reported as read. */
  readonly read = new Set<string>();
  /** How many statuses have been made, and how many of them Recado has acknowledged. */
  readonly statuses = { made: 0, posted: 0 };
  readonly #due: object[] = [];
  readonly #timer = setInterval(() => void this.#postDue(), POST_EVERY_MS);

  constructor(private readonly apis: Api[]) {
    super();
  }

  async post(...entries: object[]): Promise<void> {
    const body = this.batch(...entries);
    await sendUntilAccepted(this.apis, WEBHOOK, body, 'POST', this.sign(body));
  }

  override close(): void {
    clearInterval(this.#timer);
    super.close();
  }

  protected override async answer(
    request: IncomingMessage,
    body: string,
    form: Parameters<WhatsAppStandIn['answer']>[2],
  ): Promise<Awaited<Reply>> {
    this.refusesAtOnce = Math.random() < 0.3;
    const answer = super.answer(request, body, form);
    for (const report of this.reports.splice(0)) this.#schedule(report as Report);
    await sleep(Math.random() * ANSWER_MS);
    return answer;
  }

  /** Each copy of each status has a delay of its own. */
  #schedule(report: Report): void {
    const [sent] = report.changes[0].value.statuses;
    const isRead = sent.status === 'delivered' && Math.random() < 0.5;
    if (isRead) this.read.add(sent.id);
    const all = [this.status(sent, 'sent'), report, ...(isRead ? [this.status(sent, 'read')] : [])];
    for (const entry of all.flatMap((one) => (Math.random() < 0.2 ? [one, one] : [one]))) {
      this.statuses.made++;
      setTimeout(() => this.#due.push(entry), Math.random() * (Math.random() < 0.2 ? LATE_MS : ANSWER_MS));
    }
  }

  /** A batch that Recado never takes stays unposted, and so fails the run at its end. */
  async #postDue(): Promise<void> {
    const entries = this.#due.splice(0);
    if (entries.length === 0) return;
    await this.post(...entries).then(() => {
      this.statuses.posted += entries.length;
    }, console.error);
  }
}
