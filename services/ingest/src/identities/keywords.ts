// The words with which a user opts out, and in again, in English, Portuguese and Spanish.
import { fold } from '@recado/text';

/** "Cancel" and "cancelar" are left out on purpose: in answer to a reminder, they are about the appointment. */
const STOP = new Set([
  ...[
    'stop',
    'stop all',
    'stopall',
    'stop promotions',
    'unsubscribe',
    'opt out',
    'optout',
    'quit',
    'end',
    'revoke',
  ],
  ...[
    'parar',
    'pare',
    'sair',
    'descadastrar',
    'cancelar inscricao',
    'parar promocoes',
    'interromper promocoes',
  ],
  ...[
    'baja',
    'darme de baja',
    'alto',
    'basta',
    'detener',
    'salir',
    'cancelar suscripcion',
    'detener promociones',
  ],
]);

const START = new Set([
  ...['start', 'unstop', 'subscribe', 'opt in', 'optin', 'resume promotions'],
  ...['iniciar', 'comecar', 'retomar promocoes'],
  ...['alta', 'comenzar', 'empezar', 'reanudar promociones'],
]);

const LONGEST = 60;

/** The whole text must be the keyword. Case, accents, punctuation and emoji do not count, but a question is no request. */
export function keywordIn(text: string | null | undefined): 'stop' | 'start' | undefined {
  if (!text || text.length > LONGEST || text.includes('?')) return undefined;
  const words = fold(text)
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
  return STOP.has(words) ? 'stop' : START.has(words) ? 'start' : undefined;
}
