import { OpenAI } from 'openai';

const client = new OpenAI({
  baseURL: `${process.env.RECADO_URL ?? 'http://127.0.0.1:8080'}/openai/v1`,
  apiKey: process.env.RECADO_KEY ?? 'none',
});

const completion = await client.chat.completions.create(
  { model: 'shop', user: 'ana', messages: [{ role: 'user', content: 'me mostre tênis nike' }] },
  { headers: { 'x-session-id': 's1' } },
);
console.log(completion.choices[0]?.message.content);
