export { type CallMade, type Comparison, compare, hadNoModel, type Side } from './compare.ts';
export { play } from './play.ts';
export { hasFailed, isPlayable, messageIdsOf, type RecordedTurn, turnsIn } from './recording.ts';
export { StateHistory } from './state.ts';
