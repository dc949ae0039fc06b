import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';

interface MessageEnded {
  data: { userId: string; reply?: { text: string } };
}

const webhook = new Webhook(process.env.WEBHOOK_SECRET ?? '');

createServer(async (request, response) => {
  try {
    const headers = request.headers as Record<string, string>;
    const { data } = webhook.verify(await buffer(request), headers) as MessageEnded;
    // Send it on here, once for each `webhook-id`.
    if (data.reply) console.log(`To ${data.userId}: ${data.reply.text}`);
    response.writeHead(204).end();
  } catch {
    response.writeHead(401).end();
  }
}).listen(3000, '127.0.0.1');
