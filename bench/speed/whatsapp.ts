// WhatsApp for a large list. Each message is reported as sent, delivered and read, each status in a request of its own.
import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { until, WhatsAppStandIn } from '@recado/testing';
import { request } from 'undici';
import { STUCK_MS } from './recado.ts';

type Person = ReturnType<WhatsAppStandIn['newPerson']>;
export type Report = { changes: [{ value: { statuses: [Person['received'][0] & { status: string }] } }] };

const BETWEEN_STATUSES_MS = 1_000;

export class BusyWhatsApp extends WhatsAppStandIn {
  readonly #waiting = new Map<string, (reply: string) => void>();
  #webhook = '';
  #people = 0;
  #unreported = 0;

  postTo(recado: string): void {
    this.#webhook = `${recado}/v1/apps/bench/channels/whatsapp`;
  }

  override newPerson(): Person {
    return super.newPerson({ phone: `${12_022_000_000 + this.#people++}` });
  }

  /** Writes as this person, and gives the reply. */
  async ask(person: Person, body: string): Promise<string> {
    const reply = new Promise<string>((resolve) => this.#waiting.set(`+${person.phone}`, resolve));
    await this.#post(this.message(person, { text: { body } }));
    return Promise.race([reply, sleep(STUCK_MS, 'no reply', { ref: false })]);
  }

  async untilReported(): Promise<void> {
    await until('every status is posted', () => this.#unreported === 0, STUCK_MS);
  }

  protected override answer(
    incoming: IncomingMessage,
    body: string,
    form: Parameters<WhatsAppStandIn['answer']>[2],
  ): ReturnType<WhatsAppStandIn['answer']> {
    const answer = super.answer(incoming, body, form);
    for (const report of this.reports.splice(0)) {
      const { to, text } = JSON.parse(body);
      this.#waiting.get(to)?.(text?.body);
      this.#waiting.delete(to);
      // A status that is refused stays unreported, and so fails the run at its end.
      this.#report(report as Report).catch(console.error);
    }
    return answer;
  }

  async #report(report: Report): Promise<void> {
    const [sent] = report.changes[0].value.statuses;
    this.#unreported++;
    for (const entry of [this.status(sent, 'sent'), report, this.status(sent, 'read')]) {
      await sleep(Math.random() * 2 * BETWEEN_STATUSES_MS);
      await this.#post(entry);
    }
    this.#unreported--;
  }

  async #post(entry: object): Promise<void> {
    const body = this.batch(entry);
    const headers = { 'content-type': 'application/json', ...this.sign(body) };
    const answer = await request(this.#webhook, { method: 'POST', body, headers });
    const text = await answer.body.text();
    if (answer.statusCode !== 200) throw new Error(`The webhook gave ${answer.statusCode}: ${text}`);
  }
}
