export { createDashboard, type DashboardOptions } from './http/server.ts';
