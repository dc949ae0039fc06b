import type { KnowledgeDocument } from 'recado';

export const faq: KnowledgeDocument[] = [
  {
    id: 'trocas',
    title: 'Como funcionam as trocas e devoluções?',
    text: 'Você pode trocar ou devolver em até 30 dias, com a nota fiscal. A primeira troca é grátis.',
  },
  {
    id: 'entrega',
    title: 'Qual é o prazo de entrega?',
    text: 'De 2 a 5 dias úteis nas capitais, e até 10 no interior. O frete é grátis acima de R$ 300.',
  },
  {
    id: 'pagamento',
    title: 'Quais são as formas de pagamento?',
    text: 'Pix, com 5% de desconto, boleto, ou cartão em até 6 vezes sem juros.',
  },
  {
    id: 'suite-alexa',
    title: 'O que é a Suíte Alexa?',
    text: 'É a nossa sala de provas com hora marcada, no segundo andar da loja. A reserva é gratuita.',
  },
];
