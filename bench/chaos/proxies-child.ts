import { TcpProxy } from '../../packages/testing/src/proxy.ts';
import type { Silence } from './proxies.ts';

const direct: Record<string, string> = JSON.parse(process.env.SERVERS ?? '{}');
const proxies = new Map<string, TcpProxy>();
for (const [setting, url] of Object.entries(direct)) proxies.set(setting, await TcpProxy.before(url));

process.on('message', ({ setting, dropAfterMs }: Silence) => {
  const proxy = proxies.get(setting);
  proxy?.fallSilent();
  if (dropAfterMs) proxy?.dropSilentAfter(dropAfterMs);
});
process.on('disconnect', () => process.exit());
process.send?.(Object.fromEntries([...proxies].map(([setting, { url }]) => [setting, url])));
