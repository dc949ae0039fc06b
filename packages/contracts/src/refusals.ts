export const REFUSALS = {
  'invalid-request': { status: 400, title: 'The request is not valid' },
  unauthorized: { status: 401, title: 'A valid key is needed' },
  'foreign-origin': { status: 403, title: 'The request comes from another site' },
  forbidden: { status: 403, title: 'This is not allowed' },
  'not-found': { status: 404, title: 'Not found' },
  'unknown-app': { status: 404, title: 'There is no such app' },
  'app-conflict': { status: 409, title: 'The app cannot be changed so' },
  'message-conflict': { status: 409, title: 'The message id is taken' },
  'identity-conflict': { status: 409, title: "The identity is another user's" },
  'outreach-conflict': { status: 409, title: 'The outreach id is taken' },
  'document-conflict': { status: 409, title: 'The document has another version' },
  'not-failed': { status: 409, title: 'The message has not failed' },
  'wait-ended': { status: 409, title: 'The wait has ended otherwise' },
  'too-many-waits': { status: 409, title: 'The session waits for too much' },
  'stale-session': { status: 409, title: 'The session has moved on' },
  'turn-in-progress': { status: 409, title: 'A turn is running' },
  'email-taken': { status: 409, title: 'Another member of staff has the email' },
  'budget-reached': { status: 409, title: "The app's budget is spent" },
  erased: { status: 409, title: 'The user was erased meanwhile' },
  'cursor-too-old': { status: 410, title: 'The cursor is older than the events that are kept' },
  'too-large': { status: 413, title: 'The request is too large' },
  'unsupported-media-type': { status: 415, title: 'The body is of a type that is not taken here' },
  'rate-limited': { status: 429, title: 'Too many requests' },
  internal: { status: 500, title: 'Something went wrong' },
  unavailable: { status: 503, title: 'A service is not answering' },
} as const;

export type RefusalCode = keyof typeof REFUSALS;

/** An error that the caller can act on. It crosses the bus, and leaves ingest as RFC 9457 problem JSON. */
export class Refusal extends Error {
  constructor(
    readonly code: RefusalCode,
    detail: string,
    readonly retryAfterSeconds?: number,
  ) {
    super(detail);
  }
}
