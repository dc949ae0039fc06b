export { type Answer, Api, unique } from './api.ts';
export * as arbitrary from './arbitraries.ts';
export { Deployment, type DeploymentOptions, MODES, type Mode } from './deployment.ts';
export { type GeminiRequest, refusalOf } from './gemini/rules.ts';
export { call, type Reply, resultsIn, type Script, say } from './gemini/script.ts';
export { GeminiStandIn } from './gemini/server.ts';
export { RecadoProcess } from './process.ts';
export { hasServers, sharedServers } from './shared-servers.ts';
export { until } from './until.ts';
