import { type Client, ProtocolError, SdkError, SdkErrorCode, type Tool } from '@modelcontextprotocol/client';
import { encodeJson, type JsonObject } from '@recado/contracts';
import { portableName } from '@recado/models';
import type { Log } from '@recado/platform';
import type { McpServerConfig } from '@recado/sdk';
import { clean, messageOf } from '@recado/text';
import pTimeout from 'p-timeout';
import { prepareTool } from '../tools/prepare.ts';
import { OUTCOME_UNKNOWN } from '../tools/results.ts';
import type { PreparedTool } from '../tools/types.ts';
import { connect } from './connect.ts';
import { isAlive, ListedTool, listTools, toResponse } from './protocol.ts';

/** How long turns wait for a check of the server, counted from the check's start. The check itself goes on. */
const CHECK_TIMEOUT_MS = 10_000;
/** A call is ended by its abort signal, so the SDK's own timeout is set to the maximum. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const isTimeout = (error: unknown): boolean =>
  error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;

/** One MCP server, whose connection all sessions share. It connects again when needed, and never sends a call twice. */
export class McpServer {
  #client?: Client;
  #isUp?: boolean;
  #checking?: Promise<void>;
  #listing = '';
  #tools: PreparedTool[] = [];
  #callsRunning = 0;
  #closed = false;

  constructor(
    readonly name: string,
    private readonly config: McpServerConfig,
    private readonly log: Log,
  ) {
    void this.#check();
  }

  /** What the server offers now, which is nothing while it is down. Never throws. */
  async tools(): Promise<PreparedTool[]> {
    await this.#check();
    return this.#isUp ? this.#tools : [];
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#client?.close();
  }

  #check(): Promise<void> {
    this.#checking ??= pTimeout(
      this.#refresh().finally(() => {
        this.#checking = undefined;
      }),
      { milliseconds: CHECK_TIMEOUT_MS, message: false },
    );
    return this.#checking;
  }

  async #refresh(): Promise<void> {
    try {
      await this.#adopt(await this.#list());
      if (!this.#isUp) this.log.info({ tools: this.#tools.length }, 'the MCP server is connected');
      this.#isUp = true;
    } catch (err) {
      if (!this.#closed) this.log.warn({ err }, 'the MCP server is down; turns go on without its tools');
      this.#disconnect();
    }
  }

  /** Lists the tools over the current connection if it still works, or else over a new one. */
  async #list(): Promise<JsonObject[]> {
    try {
      if (this.#client) return await listTools(this.#client);
    } catch (error) {
      const isBusy = isTimeout(error) && this.#callsRunning > 0;
      if (isBusy) return JSON.parse(this.#listing);
      this.#disconnect();
    }
    return listTools(await connect(this.config, (client) => this.#use(client)));
  }

  #use(client: Client): void {
    if (this.#closed) throw new Error('The process is stopping');
    this.#client?.close().catch(() => {});
    this.#client = client;
    // When an HTTP server dies during a call, the SDK reports it here and leaves the call waiting.
    client.onerror = (): void => {
      if ('url' in this.config && this.#callsRunning > 0) void this.#check();
    };
  }

  #disconnect(): void {
    this.#client?.close().catch(() => {});
    this.#client = undefined;
    this.#isUp = false;
  }

  async #adopt(listed: JsonObject[]): Promise<void> {
    const listing = encodeJson(listed);
    if (listing === this.#listing) return;
    const included = listed.filter(({ name }) => this.config.includeTools?.includes(String(name)) ?? true);
    const prepared = included.map((tool) =>
      this.#prepare(tool).catch((error: unknown) => {
        this.log.warn({ tool: tool.name, reason: messageOf(error) }, 'an MCP tool is set aside');
        return [];
      }),
    );
    this.#tools = (await Promise.all(prepared)).flat();
    this.#listing = listing;
    const names = [...listed, ...this.#tools].map(({ name }) => name);
    const unknown = [this.config.needsApproval]
      .flat()
      .filter((name) => typeof name === 'string' && !names.includes(name));
    if (unknown.length > 0)
      this.log.warn({ tools: unknown }, 'needsApproval names tools that the MCP server does not have');
  }

  async #prepare(listed: JsonObject): Promise<PreparedTool> {
    const { name, description, inputSchema, annotations } = ListedTool.parse(listed);
    const { needsApproval, approver, waitSeconds } = this.config;
    const offeredName = portableName(`${this.name}__${name}`);
    return prepareTool({
      name: offeredName,
      needsApproval: Array.isArray(needsApproval)
        ? needsApproval.includes(name) || needsApproval.includes(offeredName)
        : needsApproval,
      approver,
      waitSeconds,
      description: clean(description ?? ''),
      parameters: inputSchema ?? undefined,
      idempotent: annotations?.readOnlyHint === true,
      timeoutSeconds: this.config.timeoutSeconds,
      run: (args, { signal }) => this.#call({ name, inputSchema } as Tool, args as JsonObject, signal),
    });
  }

  /** Given `toolDefinition`, the SDK copies into headers the arguments that the schema asks for there, and never retries. */
  async #call(toolDefinition: Tool, args: JsonObject, signal: AbortSignal): Promise<JsonObject> {
    const { name } = toolDefinition;
    // A call is sent only once, so a connection that has gone stale must be found out first.
    const answers = this.#isUp && this.#client && (await isAlive(this.#client, CHECK_TIMEOUT_MS));
    if (!answers) await this.#check();
    if (!this.#client || !this.#isUp) return { error: `Not run: the server ${this.name} is down.` };

    this.#callsRunning++;
    try {
      const options = { signal, timeout: LONGEST_TIMER_MS, toolDefinition };
      return toResponse(await this.#client.callTool({ name, arguments: args }, options));
    } catch (err) {
      if (err instanceof ProtocolError) throw err;
      this.log.warn({ tool: name }, 'a call to the MCP server got no readable answer');
      return OUTCOME_UNKNOWN;
    } finally {
      this.#callsRunning--;
    }
  }
}
