import { defineConfig, defineTool } from 'recado';
import { z } from 'zod';
import { searchCatalogue } from './catalogue.ts';
import { faq } from './faq.ts';

export default defineConfig({
  apps: {
    shop: {
      instruction: 'You help the customers of a shoe shop. Answer briefly, in the language that they use.',
      fallbackReply: 'Desculpe, não consegui responder agora. Pode tentar de novo?',
      handoff: true,
      handoffReply: 'Vou chamar alguém da nossa equipe para continuar com você.',
      knowledge: faq,
      tools: [
        defineTool({
          name: 'busca_produtos_tool',
          description:
            'Busca produtos no catálogo: tênis, botas, sandálias e sapatos, de marcas como Nike e Adidas.',
          parameters: z.object({ query: z.string().describe('Tipo, marca ou cor, em português') }),
          idempotent: true,
          run: ({ query }) => ({ produtos: searchCatalogue(query) }),
        }),
      ],
    },
  },
});
