import type { ServiceName } from '@recado/contracts';
import type { Progress } from '../../../src/views/index.ts';
import { counted, duration, number } from '../../lib/format.ts';
import { errorInWords, outcomeInWords } from '../../lib/words.ts';

interface ServiceProgress {
  service: ServiceName;
  state: 'ahead' | 'busy' | 'done' | 'warn' | 'bad';
  title: string;
  detail: string;
}

type Summary = [ServiceProgress['state'], title: string, detail: string];

export function describeProgress(progress: Progress): ServiceProgress[] {
  return Object.entries({ ingest, agent, memory, embedding }).map(([name, say]) => {
    const service = name as ServiceName & keyof Progress;
    const [state, title, detail]: Summary =
      progress[service] === undefined ? ['bad', 'Not answering', 'Its part is unknown'] : say(progress);
    return { service, state, title, detail };
  });
}

function ingest({ ingest, agent }: Progress): Summary {
  if (ingest?.undelivered) return ['bad', 'Not delivered', 'A reply has not reached its channel'];
  if (ingest?.pending)
    return ['done', 'Accepted', `${counted(ingest.pending, 'message')} with no outcome yet`];
  if (agent === null) return ['ahead', 'Accept', 'Stores and numbers each message'];
  return ['done', 'Accepted', 'No message is pending'];
}

function agent({ ingest, agent }: Progress): Summary {
  if (agent?.lastFailure) return ['warn', 'Trying again', 'The last attempt did not finish'];
  if (agent?.inTurn) return ['busy', 'In a turn', `${counted(agent.lastSeq, 'event')} so far`];
  if (ingest?.pending) return ['busy', 'Queued', 'Waiting for a worker'];
  if (!agent?.lastSeq) return ['ahead', 'Answer', 'Runs the model and its tools'];
  if (agent.handedOff) return ['warn', 'Handed off', 'Silent until it is handed back'];
  const log = `${counted(agent.lastSeq, 'event')} in the log`;
  if (!ingest) return ['ahead', 'Outcome unknown', log];
  if (!ingest.outcome) return ['done', 'Logged', log];
  const { status, error } = ingest.outcome;
  const [title, tone] = outcomeInWords(status, error?.code);
  if (tone === 'good') return ['done', title, log];
  return [
    tone === 'bad' ? 'bad' : 'warn',
    title,
    error ? errorInWords(error.code) : 'The agent gave no answer',
  ];
}

function memory({ agent, memory }: Progress): Summary {
  const { archivedEvents = 0, passages = 0 } = memory ?? {};
  if (agent && archivedEvents < agent.archivedSeq)
    return ['busy', 'Archiving', `${number(archivedEvents)} of ${counted(agent.archivedSeq, 'event')}`];
  if (agent && agent.archivedSeq < agent.lastSeq) {
    const when = agent.idleAt ? `, or in ${duration(agent.idleAt - Date.now())}` : '';
    return ['ahead', archivedEvents > 0 ? 'Partly archived' : 'Archive', `When it is finished${when}`];
  }
  if (archivedEvents === 0) return ['ahead', 'Archive', 'Indexes a finished session'];
  return ['done', 'Archived', `${counted(archivedEvents, 'event')}, ${counted(passages, 'passage')}`];
}

function embedding({ memory, embedding }: Progress): Summary {
  const { real = 0, fallback = 0 } = embedding ?? {};
  if (!memory?.passages) return ['ahead', 'Embed', 'Gives each passage a vector'];
  if (real + fallback < memory.passages)
    return ['busy', 'Embedding', `${number(real + fallback)} of ${counted(memory.passages, 'passage')}`];
  if (fallback > 0)
    return ['warn', 'Keywords only', `${counted(fallback, 'fallback vector')}, ${number(real)} real`];
  return ['done', 'Embedded', counted(real, 'real vector')];
}
