import type { ChatModel, ToolDeclaration } from '@recado/models';
import type { AppConfig, Tool, ToolContext } from '@recado/sdk';

export interface PreparedTool extends ToolDeclaration {
  idempotent: boolean;
  timeoutMs: number;
  needsApproval: NonNullable<Tool<unknown>['needsApproval']>;
  approvalText?: Tool<unknown>['approvalText'];
  approver: NonNullable<Tool['approver']>;
  deferred: boolean;
  waitMs: number;
  /** Normalises and validates a model's arguments. Throws an error that tells the model what to change. */
  parse(given: unknown, timeZone?: string): Promise<unknown>;
  run(args: unknown, context: ToolContext): unknown;
  /** Answers the call in place of `run`. */
  subAgent?: Agent;
}

/** An MCP server, whose tools can change while the process runs. */
export interface ToolServer {
  name: string;
  tools(): Promise<PreparedTool[]>;
}

/** A model with an instruction and tools: an app's own, or one of its sub-agents. */
export interface Agent extends Required<Pick<AppConfig, 'maxSteps' | 'handoff' | 'memory' | 'faq'>> {
  name: string;
  instruction: AppConfig['instruction'];
  model: ChatModel;
  fallbackModel?: ChatModel;
  tools: PreparedTool[];
  mcpServers: ToolServer[];
}
