import type { QuestionGroup } from '@recado/contracts';
import type { VNode } from 'preact';
import { post } from '../../lib/api.ts';
import { ago, counted, number } from '../../lib/format.ts';
import { linkTo, type Params } from '../../lib/route.ts';
import type { Action } from '../../lib/use-action.ts';
import { useView } from '../../lib/use-view.ts';
import type { Tone } from '../../lib/words.ts';
import { OffsetPager } from '../../parts/pager.tsx';
import { Badge, Empty, Loaded, Notice } from '../../parts/states.tsx';
import type { Draft } from './editor.tsx';

const CAUSES: [keyof QuestionGroup['causes'], label: string, Tone][] = [
  ['foundNothing', 'Nothing found', 'warn'],
  ['handedOff', 'Handed off', 'plain'],
  ['ratedDown', 'Thumbs down', 'bad'],
];

interface Props {
  place: Params;
  version: number;
  action: Action;
  onAnswer(draft: Draft): void;
}

export function Questions({ place, version, action, onAnswer }: Props): VNode {
  const { app, offset } = place;
  const view = useView('/api/knowledge/questions', { app, offset }, { version });

  const dismiss = ({ keys }: QuestionGroup): unknown =>
    action.run(async () => {
      await post('/api/knowledge/dismiss', { app, keys }).finally(view.refresh);
      return 'The question was dismissed. It comes back if it is asked again.';
    });

  return (
    <Loaded view={view}>
      {({ groups, asked, isCut, ...paging }) => (
        <>
          {isCut && (
            <Notice>
              Only the newest {number(asked)} questions are grouped. Older ones follow as you close these.
            </Notice>
          )}
          {paging.total === 0 && (
            <Empty icon="knowledge" title="No open questions">
              A question is listed here if the agent found nothing for it, handed it to a person, or got a
              thumbs-down.
            </Empty>
          )}
          {groups.map((group) => (
            <Group
              key={group.keys.at(-1)}
              app={app}
              group={group}
              onAnswer={onAnswer}
              onDismiss={() => dismiss(group)}
            />
          ))}
          <OffsetPager page="knowledge" place={place} {...paging} />
        </>
      )}
    </Loaded>
  );
}

interface GroupProps extends Pick<Props, 'onAnswer'> {
  app?: string;
  group: QuestionGroup;
  onDismiss(): void;
}

function Group({ app, group, onAnswer, onDismiss }: GroupProps): VNode {
  const { keys, users, lastAskedAt, causes, wordings, replies } = group;
  const question = wordings[0]?.text ?? '';
  const sessionLink = (asked?: { user: string; session: string }): string =>
    linkTo('sessions/timeline', { app, user: asked?.user, session: asked?.session });
  const answer = (): void =>
    onAnswer({ title: question.replace(/\s+/g, ' '), text: replies[0] ?? '', answers: keys });

  return (
    <article class="card question" aria-label={question}>
      <div>
        <h2 class="said" dir="auto">
          <a href={sessionLink(wordings[0])} title="Open the session">
            {question}
          </a>
        </h2>
        <p class="muted small">
          Asked {keys.length === 1 ? 'once' : `${number(keys.length)} times by ${counted(users, 'user')}`} ·{' '}
          {ago(lastAskedAt)}
        </p>
        <p class="row">
          {CAUSES.filter(([cause]) => causes[cause] > 0).map(([cause, label, tone]) => (
            <Badge key={cause} tone={tone}>
              {label}: {causes[cause]}
            </Badge>
          ))}
        </p>
        <ul class="muted" aria-label="Also asked as">
          {wordings.slice(1).map(({ text, count, ...ids }) => (
            <li key={text}>
              <a href={sessionLink(ids)} title="Open the session">
                <bdi>{text}</bdi>
              </a>
              {count > 1 && ` (${count})`}
            </li>
          ))}
        </ul>
      </div>
      <div>
        <p class="muted small">{replies.length > 0 ? 'A person then replied' : 'No person has replied'}</p>
        {replies.map((text) => (
          <blockquote key={text} class="said" dir="auto">
            {text}
          </blockquote>
        ))}
        <div class="row end">
          <button type="button" onClick={onDismiss}>
            Dismiss
          </button>
          <button type="button" class="primary" onClick={answer}>
            Make an answer…
          </button>
        </div>
      </div>
    </article>
  );
}
