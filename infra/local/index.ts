export { launchServers, type Servers } from './launch.ts';
export { findPrograms, type Programs } from './programs.ts';
export { provision } from './provision.ts';
export { Server } from './server.ts';
export { mysqlServer, natsServer, postgresServer, redisServer } from './servers.ts';
