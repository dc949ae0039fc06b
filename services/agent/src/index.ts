export { type App, prepareApp } from './app.ts';
export { agentService } from './service.ts';
