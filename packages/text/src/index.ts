export { chunk } from './chunk.ts';
export { describe } from './describe.ts';
export { clean, cut, isBlank, messageOf } from './strings.ts';
export { termsOf } from './terms.ts';
