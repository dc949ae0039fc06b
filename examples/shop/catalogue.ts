export interface Product {
  nome: string;
  tipo: string;
  cor: string;
  detalhe: string;
  preco: string;
}

const product = (nome: string, tipo: string, cor: string, detalhe: string, preco: string): Product => ({
  nome,
  tipo,
  cor,
  detalhe,
  preco,
});

/** The models and prices are made up. */
const CATALOGUE: Product[] = [
  product('Nike Relâmpago', 'tênis', 'preto', 'para corrida, com malha respirável', 'R$ 599'),
  product('Nike Maré', 'tênis', 'branco', 'casual, com palmilha de cortiça', 'R$ 449'),
  product('Nike Sertão', 'tênis', 'verde', 'para trilha, impermeável', 'R$ 729'),
  product('Adidas Orla', 'tênis', 'branco', 'casual, em lona', 'R$ 399'),
  product('Adidas Ventania', 'tênis', 'azul', 'para corrida, ultraleve', 'R$ 649'),
  product('Serrana Clássica', 'bota', 'marrom', 'em couro, com forro de lã', 'R$ 529'),
  product('Garoa', 'bota', 'amarelo', 'de borracha, para chuva', 'R$ 189'),
  product('Jangada', 'sandália', 'caramelo', 'com tiras trançadas', 'R$ 159'),
  product('Avenida', 'sapato', 'preto', 'social, com sola costurada', 'R$ 479'),
];

function wordsOf(text: string): string[] {
  const plain = text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
  return (plain.match(/\p{L}{4,}/gu) ?? [])
    .map((word) => word.replace(/s$/, ''))
    .filter((word) => word !== 'para');
}

/** The products that match the most words of the query. */
export function searchCatalogue(query: string): Product[] {
  const wanted = wordsOf(query);
  const matches = (item: Product): number => {
    const words = wordsOf(Object.values(item).join(' '));
    return wanted.filter((word) => words.includes(word)).length;
  };
  const most = Math.max(1, ...CATALOGUE.map(matches));
  return CATALOGUE.filter((item) => matches(item) === most);
}
