export { SpelledEvent } from './events.ts';
export * from './lines.ts';
export * from './look-alikes.ts';
export * from './pieces.ts';
export * from './sessions.ts';
export * from './spelling.ts';
