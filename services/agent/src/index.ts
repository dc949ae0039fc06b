export { type App, DEFAULTS as APP_DEFAULTS, type Host, modelsOf, prepareApp, withInherited } from './app.ts';
export * from './playback/index.ts';
export { agentService } from './service.ts';
export { blameTool } from './tools/containment.ts';
export { tryRoundTrip } from './turn/model/round-trip.ts';
