// What a user can observe. It is the same in every mode, and comes in parts so that files can share the work.
//
// A test is `test.concurrent` unless it touches what all sessions share: it kills a process, makes a model or the
// embedder fail, reads the counts in the status, or keeps a process busy for seconds.
import { describe } from 'vitest';
import { adkApi } from './adk-api.ts';
import { briefings } from './briefings.ts';
import { bursts } from './bursts.ts';
import { client } from './client.ts';
import { crossings } from './crossings.ts';
import { evaluation } from './evaluation.ts';
import { handoffs } from './handoffs.ts';
import { hindsight } from './hindsight.ts';
import { knowledgeFiles } from './knowledge-files.ts';
import { knowledgeUploads } from './knowledge-uploads.ts';
import { largeLoads } from './large-loads.ts';
import { longSessions } from './long-sessions.ts';
import { mcpServer } from './mcp-server.ts';
import { models } from './models.ts';
import { openaiApi } from './openai-api.ts';
import { outages } from './outages.ts';
import { ownCode } from './own-code.ts';
import { portability } from './portability.ts';
import { profile } from './profile.ts';
import { questions } from './questions.ts';
import { useRecado } from './recado.ts';
import { remembering } from './remembering.ts';
import { requests } from './requests.ts';
import { restarts } from './restarts.ts';
import { roundTrips } from './round-trips.ts';
import { searching } from './searching.ts';
import { speakers } from './speakers.ts';
import { staff } from './staff.ts';
import { subAgents } from './sub-agents.ts';
import { turns } from './turns.ts';
import { voiceNotes } from './voice-notes.ts';
import { waits } from './waits.ts';

/** `data` is first because it expects a status with no problems, and `turns` leaves failing models in it. */
const PARTS = {
  data(recado, mode) {
    describe('remembering', () => remembering(recado));
    describe('searching', () => searching(recado));
    describe('the profile', () => profile(recado));
    describe('briefings', () => briefings(recado));
    describe('in hindsight', () => hindsight(recado, mode));
    describe('recado eval', () => evaluation(recado, mode));
    describe('long sessions', () => longSessions(recado));
    describe('requests', () => requests(recado));
    describe('round trips', () => roundTrips(recado));
    describe('in and out', () => portability(recado));
    describe('knowledge files', () => knowledgeFiles(recado));
    describe('knowledge uploads', () => knowledgeUploads(recado));
    describe('the client', () => client(recado));
    describe('ADK REST', () => adkApi(recado));
    describe("OpenAI's API", () => openaiApi(recado));
    describe('the MCP server', () => mcpServer(recado));
    describe('staff', () => staff(recado, mode));
  },
  turns(recado, mode) {
    describe('turns', () => turns(recado));
    describe('models', () => models(recado));
    describe('outages', () => outages(recado));
    describe('sub-agents', () => subAgents(recado));
    describe('bursts', () => bursts(recado));
    describe('voice notes', () => voiceNotes(recado));
    describe('waits', () => waits(recado));
    describe('hand-offs', () => handoffs(recado));
    describe('who spoke, and when', () => speakers(recado));
    describe("the app's own code", () => ownCode(recado));
    describe('where features cross', () => crossings(recado, mode));
    describe('open questions', () => questions(recado, mode));
    describe('restarts', () => restarts(recado));
  },
  loads(recado) {
    describe('large loads', () => largeLoads(recado));
  },
};

/** One Recado serves all the parts that are named. */
export function behaviour(mode, parts = Object.keys(PARTS)) {
  const recado = useRecado(mode, {
    scriptsBySession: true,
    settings: { RECADO_API_KEYS: 'first-key,second-key', RECADO_ADMIN_KEY: 'admin-key' },
  });
  for (const part of parts) PARTS[part](recado, mode);
}
