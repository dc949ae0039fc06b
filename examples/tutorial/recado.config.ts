import { defineConfig, defineTool } from 'recado';
import { z } from 'zod';

const refund = defineTool({
  name: 'refund',
  description: 'Refunds an amount of money to the customer.',
  parameters: z.object({ amount: z.number().positive() }),
  // The call waits for a person's yes, through restarts, and then runs once.
  needsApproval: ({ amount }) => amount > 50,
  run: ({ amount }) => ({ refunded: amount }),
});

export default defineConfig({
  apps: { assistant: { instruction: 'You help the customers of a shop. Be brief.', tools: [refund] } },
});
