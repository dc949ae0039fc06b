// A recording has each session's last state, and the changes that events made. This works out the state at any turn.
import { appKey, type Event, type JsonObject, marksOf, type Session, userKey } from '@recado/contracts';
import type { RecordedTurn } from './recording.ts';

interface Change {
  name: string;
  value: unknown;
  timestamp: number;
}

const changesIn = (events: Event[]): Change[] =>
  events.flatMap((event) =>
    Object.entries({ ...marksOf(event).stateBefore, ...event.actions?.stateDelta }).map(([name, value]) => ({
      name,
      value,
      timestamp: event.timestamp,
    })),
  );

const scopesOf = ({ appName, userId }: Session): [prefix: string, scope: string][] => [
  ['app:', appKey(appName)],
  ['user:', userKey({ app: appName, user: userId })],
];

const isSame = (a: Pick<Session, 'id' | 'userId'>, b: Session): boolean =>
  a.id === b.id && a.userId === b.userId;

export class StateHistory {
  /** By scope: the changes to the names that sessions share. */
  readonly #shared = new Map<string, (Change & Pick<Session, 'id' | 'userId'>)[]>();

  add(session: Session): void {
    const { id, userId, events } = session;
    for (const [prefix, scope] of scopesOf(session)) {
      const changes = this.#shared.get(scope) ?? [];
      for (const change of changesIn(events))
        if (change.name.startsWith(prefix)) changes.push({ ...change, id, userId });
      this.#shared.set(scope, changes);
    }
  }

  /** The state before a turn. A key that no event sets has its final value, and one that only later events set is absent. */
  before({ session, start, inputEvent }: RecordedTurn): JsonObject {
    const elsewhere = scopesOf(session)
      .flatMap(([, scope]) => this.#shared.get(scope) ?? [])
      .filter((change) => !isSame(change, session));
    const changed = new Set([...changesIn(session.events), ...elsewhere].map(({ name }) => name));

    const history = [...session.events.slice(0, start), { ...inputEvent, actions: {} }];
    const earlier = new Map(changesIn(history).map((change) => [change.name, change]));
    for (const change of elsewhere) {
      const isLater = change.timestamp > (earlier.get(change.name)?.timestamp ?? 0);
      if (isLater && change.timestamp < inputEvent.timestamp) earlier.set(change.name, change);
    }
    return structuredClone(
      Object.fromEntries([
        ...Object.entries(session.state).filter(([name]) => !changed.has(name)),
        ...[...earlier.values()].map(({ name, value }) => [name, value]),
      ]),
    );
  }
}
