export { compare, hadNoModel } from './compare.ts';
export { play } from './play.ts';
export { type Picked, type Recording, Selection, toListed } from './selection.ts';
