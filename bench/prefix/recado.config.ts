import { defineConfig, defineTool } from 'recado';
import { z } from 'zod';

const app = {
  instruction: 'You help the customers of a shop.',
  tools: [
    defineTool({
      name: 'order_status',
      description: 'Says where an order is.',
      parameters: z.object({ order: z.number() }),
      run: ({ order }) => ({ order, status: 'shipped', carrier: 'Correios', total: 129.9, items: 3 }),
    }),
  ],
};

export default defineConfig({ apps: { plain: app, summarised: { ...app, summaries: true } } });
