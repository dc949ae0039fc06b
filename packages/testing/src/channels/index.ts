export { ChatwootStandIn } from './chatwoot.ts';
export { SlackStandIn } from './slack.ts';
export { WebhookStandIn } from './webhook.ts';
