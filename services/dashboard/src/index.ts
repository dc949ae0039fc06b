export { createDashboard } from './http/server.ts';
