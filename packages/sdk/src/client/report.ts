// An app's report, as the client gives it.

export interface ReportFilter {
  /** A day in the app's time zone, such as `2030-05-01`, or a time. Default: 29 days before `to`. */
  from?: Date | string;
  /** A day, which is included, or a time, which is not. Default: today. */
  to?: Date | string;
  channel?: string;
  version?: number;
}

/** The percentiles are within 5%. */
interface Durations {
  count: number;
  p50Ms?: number;
  p95Ms?: number;
}

/** `cost` is in the currency of the app's prices, and leaves out the `unpricedCalls`. */
type Spent = Record<'inputTokens' | 'outputTokens' | 'cachedTokens' | 'cost' | 'unpricedCalls', number>;
type ModelFigures = Spent & { calls: number };

export interface Figures extends Spent {
  conversations: number;
  /** The conversations that have ended, and those of them that had no person and no failure. */
  ended: number;
  resolved: number;
  messages: number;
  handoffs: number;
  failed: number;
  firstReply: Durations;
  handoffWait: Durations;
  /** By error code. */
  failures: Record<string, number>;
  tools: Record<string, { calls: number; errors: number; averageMs: number }>;
  approvals: Record<'requested' | 'approved' | 'refused' | 'expired', number>;
  deliveries: Record<'sent' | 'delivered' | 'read' | 'failed' | 'expired' | 'suppressed', number>;
  feedback: { up: number; down: number };
  models: Record<string, ModelFigures>;
  purposes: Partial<
    Record<'turn' | 'summary' | 'profile' | 'transcription' | 'embedding' | 'evaluation', ModelFigures>
  >;
}

export interface Report extends Figures {
  from: string;
  to: string;
  timeZone: string;
  /** Figures from before this time may be too low. */
  wholeSince?: string;
  /** Of the present month, whatever the period. */
  budget?: { monthly: number; month: string; spent: number };
  days: (Figures & { date: string })[];
  channels: Record<string, Figures>;
  versions: Record<string, Figures>;
}
