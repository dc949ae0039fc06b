// One call of a tool, from its start to the commit of its response.
import {
  type Event,
  type Exchange,
  firstIdOf,
  HANDOFF,
  type JsonObject,
  type Marks,
  marked,
  marksOf,
} from '@recado/contracts';
import type { Transaction } from '@recado/platform';
import type { ToolContext } from '@recado/sdk';
import { messageOf } from '@recado/text';
import { callKey, callOrigin, newEvent, responseEvent } from '../../events/build.ts';
import { filesIn } from '../../events/outcome.ts';
import { applyUpdates, UpdateFailed } from '../../sessions/state.ts';
import { contained } from '../../tools/containment.ts';
import { foundNobody } from '../../tools/handoff.ts';
import { AWAITS_APPROVAL, NOT_CHECKED, toErrorResult, toResult } from '../../tools/results.ts';
import type { PreparedTool } from '../../tools/types.ts';
import { confirmationRequest } from '../../waits/approvals.ts';
import { withTimeout } from '../middleware/deadline.ts';
import { approvalText, HookFailed } from '../middleware/hooks.ts';
import type { Thread } from '../state/thread.ts';
import { untilIngestAnswers } from './ask-ingest.ts';
import { Effects } from './effects.ts';
import { openApproval, openCallback, withdrawal } from './open-wait.ts';

export class Call {
  tookState = false;
  readonly #startedAt = Date.now();
  readonly #marks: Marks = {};
  /** The request for approval, which is logged just before the response, and the response's actions. */
  #request?: { event: Event; actions: JsonObject };
  #effects = new Effects();
  #hasReturned = false;

  constructor(
    readonly thread: Thread,
    readonly exchange: Exchange,
    readonly tool: PreparedTool | undefined,
  ) {}

  async awaitApproval(tool: PreparedTool, args: unknown): Promise<() => JsonObject> {
    const asked = { shown: toResult(args), text: await approvalText(this.thread.turn, tool, args) };
    this.#marks.awaits = await openApproval(this.thread, this.exchange, tool, asked);
    this.#request = confirmationRequest(this.exchange, tool, asked, this.#marks.awaits.id);
    return () => AWAITS_APPROVAL;
  }

  async awaitCallback(tool: PreparedTool): Promise<void> {
    this.#marks.awaits = await openCallback(this.thread, this.exchange, tool);
  }

  answerByHook(result: JsonObject): () => JsonObject {
    this.#marks.byHook = 'beforeTool';
    return () => result;
  }

  /** The response of the same call earlier in the turn. If that call still waits, so does this one. */
  answerAsBefore({ response, responseEvent }: Exchange): () => JsonObject {
    this.#marks.awaits = responseEvent && marksOf(responseEvent).awaits;
    return () => response?.response as JsonObject;
  }

  /** The response to a call that could not start. A hook's error goes into a mark, and not to the model. */
  refusal(error: unknown): JsonObject {
    if (!(error instanceof HookFailed)) return { error: messageOf(error) };
    this.#marks.hookError = error.message;
    return NOT_CHECKED;
  }

  /** Returns undefined if the turn has been stopped or cancelled. */
  run(tool: PreparedTool, args: unknown): Promise<JsonObject | undefined> {
    const { turn } = this.thread;
    if (!turn.task.mayHaveCrashed || !turn.predatesResume(this.exchange.callEvent))
      return this.#run(tool, args);
    return turn.task.inQuarantine(async () => {
      turn.log.warn(
        { tool: tool.name },
        'the worker has died twice during this call, which is now tried alone',
      );
      const triedAlone = { tool: tool.name, attempts: turn.task.fact.attempts };
      await turn.appendWithoutProgress(
        marked(newEvent(callOrigin(this.exchange), 'model', []), { triedAlone }),
      );
      return this.#run(tool, args);
    });
  }

  async #run(tool: PreparedTool, args: unknown): Promise<JsonObject | undefined> {
    const { turn } = this.thread;
    const effects = new Effects(filesIn(turn.events).length);
    const late = new Error(`The tool took more than ${tool.timeoutMs / 1000} s. Its outcome is unknown.`);
    try {
      const returned = await withTimeout(
        turn.signal,
        tool.timeoutMs,
        () => late,
        (signal) =>
          contained(tool.name, turn.log, signal, () => tool.run(args, this.#context(signal, effects))),
      );
      const result = toResult(tool.deferred ? (returned ?? { status: 'pending' }) : returned);
      this.#effects = effects;
      this.#hasReturned = true;
      return await this.#storeFiles(result);
    } catch (error) {
      if (turn.signal.aborted) return undefined;
      turn.log.warn({ tool: tool.name }, 'a tool failed; its error is in the session');
      // A deferred tool that threw will not call back, so its wait is withdrawn. One that timed out still may.
      if (tool.deferred && error !== late) {
        this.#effects.changes.push(withdrawal('callback', this.exchange));
        this.#marks.awaits = undefined;
      }
      return toErrorResult(error);
    }
  }

  /** The tool has run, so its result stands even if a file cannot be stored. The model is then told. */
  async #storeFiles(result: JsonObject): Promise<JsonObject> {
    const { turn } = this.thread;
    try {
      for (const file of this.#effects.files) {
        const stored = await untilIngestAnswers(turn, () =>
          turn.bus.ask('file.store', { ...turn.ref, file }),
        );
        this.#marks.attached = [...(this.#marks.attached ?? []), stored];
      }
      return result;
    } catch (err) {
      if (!turn.signal.aborted) turn.log.warn({ err }, "a tool's file could not be stored");
      return { ...result, notSent: 'A file of this call could not be stored, and the user will not get it.' };
    }
  }

  #context(signal: AbortSignal, { update, schedule, unschedule, offer, attach }: Effects): ToolContext {
    const { turn } = this.thread;
    const takeState = (): JsonObject => {
      this.tookState = true;
      return turn.state.values;
    };
    return {
      ...turn.names,
      signal,
      update,
      schedule,
      unschedule,
      offer,
      attach,
      idempotencyKey: callKey(this.exchange),
      callbackId: this.#marks.awaits?.id,
      get state() {
        return takeState();
      },
    };
  }

  /** Commits the response with all that the call has changed. */
  respond(given: JsonObject): Promise<void> {
    const { turn } = this.thread;
    const { updates } = this.#effects;
    const changes = this.#effects.changes.map((change) => ({ ...change, madeIn: firstIdOf(turn.input) }));
    let response: JsonObject = given;
    let assigned: JsonObject = {};
    try {
      // Another call may be halfway through its changes, which must not be committed without its result.
      if (this.tookState) assigned = turn.state.takeDelta();
    } catch (error) {
      turn.state.revert();
      response = { error: `The tool ran, but left state that is not JSON: ${messageOf(error)}` };
    }

    const write = async (tx: Transaction): Promise<Event[]> => {
      if (changes.length > 0) await tx.publish('waits.changed', { ...turn.ref, changes });
      try {
        return this.#events(response, await applyUpdates(tx, turn.ref, updates, assigned));
      } catch (error) {
        if (!(error instanceof UpdateFailed)) throw error;
        return this.#events({ error: `The tool ran, but ${error.message}` }, assigned);
      }
    };
    return turn.commit(write, { unbatched: updates.length > 0 });
  }

  #events(response: JsonObject, stateDelta: JsonObject): Event[] {
    const isHandoff =
      this.exchange.call.name === HANDOFF &&
      this.thread.agent.handoff &&
      this.#hasReturned &&
      !response.error &&
      !foundNobody(response);
    const actions = {
      ...this.#request?.actions,
      ...(isHandoff && { escalate: true }),
      ...(Object.keys(stateDelta).length > 0 && { stateDelta }),
    };
    const marks = {
      ...this.#marks,
      choices: this.#effects.choices,
      durationMs: Date.now() - this.#startedAt,
    };
    const event = marked({ ...responseEvent(this.exchange, response), actions }, marks);
    return this.#request ? [this.#request.event, event] : [event];
  }
}
