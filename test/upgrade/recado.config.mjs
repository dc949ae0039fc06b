// The release's own test app, with a webhook. Both releases load it.
const { RELEASE, WEBHOOK_URL: url, WEBHOOK_SECRET: secret } = process.env;
const { default: released } = await import(`${RELEASE}/test/fixtures/recado.config.mjs`);

export default { apps: { shop: { ...released.apps.shop, channels: { webhook: { url, secret } } } } };
