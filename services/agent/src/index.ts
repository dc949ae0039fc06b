export { type App, type Host, prepareApp } from './app.ts';
export * from './playback/index.ts';
export { agentService } from './service.ts';
export { blameTool } from './tools/containment.ts';
