export { chunk } from './chunk.ts';
export { asksWhen, DAY_MS, type Period, periodsIn, tellsWhen } from './dates.ts';
export { describe } from './describe.ts';
export { clean, cut, isBlank, messageOf } from './strings.ts';
export { analyse, keywordsOf, stemsOf, termsOf } from './terms.ts';
export { isTimeZone, spellTime } from './times.ts';
export { fold } from './words.ts';
