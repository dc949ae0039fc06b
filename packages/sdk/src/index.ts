export type {
  Button,
  Channel,
  Download,
  DownloadContext,
  HelpDesk,
  OutgoingFile,
  Receipt,
  SendContext,
  Words,
} from './channels/channel.ts';
export { defineChannel } from './channels/channel.ts';
export type { ChannelErrorCode } from './channels/error.ts';
export { ChannelError } from './channels/error.ts';
export type {
  Accepted,
  ChannelContext,
  Content,
  ConversationState,
  ConversationUpdate,
  DeliveryReport,
  IncomingFile,
  IncomingMessage,
  Person,
  Place,
} from './channels/incoming.ts';
export type { ChannelsConfig, EventsConfig } from './channels/settings.ts';
export type { ChatSdkAdapter } from './chat-sdk/adapter.ts';
export type { ChatSdkOptions } from './chat-sdk/chat-sdk.ts';
export { chatSdk } from './chat-sdk/chat-sdk.ts';
export type { AppChange, AppDetails, ListedApp } from './client/apps.ts';
export { RecadoError } from './client/error.ts';
export type { FeedEvent, FeedEventType, FeedPage } from './client/events.ts';
export type { KnowledgeFile } from './client/knowledge.ts';
export type {
  Identity,
  NewOutreach,
  Outreach,
  OutreachProgress,
  OutreachRecipient,
} from './client/outreach.ts';
export type { Figures, Report, ReportFilter } from './client/report.ts';
export type { AuditEntry, StaffDetails } from './client/staff.ts';
export type {
  Approval,
  Attachment,
  ClientOptions,
  Delivery,
  Handoff,
  KnowledgeResults,
  MemoryResults,
  Message,
  NewMessage,
  ProfileEntry,
  RecadoClient,
  SessionAddress,
  SessionEvent,
  StreamItem,
} from './client/types.ts';
export { createClient } from './client.ts';
export type {
  AppConfig,
  Config,
  HandoffConfig,
  Hooks,
  KnowledgeDocument,
  McpServerConfig,
  SubAgentConfig,
} from './config.ts';
export { defineConfig } from './config.ts';
export type { EmbeddingConfig } from './embedding.ts';
export type { Template } from './template.ts';
export { defineTemplate } from './template.ts';
export type { HookContext, SessionContext, Tool, ToolContext } from './tool.ts';
export { defineTool } from './tool.ts';
