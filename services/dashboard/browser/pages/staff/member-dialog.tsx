import type { Role, StaffMember } from '@recado/contracts';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useAction } from '../../lib/use-action.ts';
import { useView } from '../../lib/use-view.ts';
import { AppBoxes } from '../../parts/app-choice.tsx';
import { Dialog } from '../../parts/dialog.tsx';
import { Loaded, Outcome } from '../../parts/states.tsx';

const ROLES: [Role, label: string, about: string][] = [
  ['staff', 'Staff', 'Works the inbox and the approvals of their apps.'],
  ['manager', 'Manager', 'Also has sessions, knowledge, profiles, exports and erasures.'],
  ['admin', 'Admin', 'Has everything in every app, as the admin key does.'],
];

interface Props {
  /** Unset for a new person. */
  member?: StaffMember;
  save(member: StaffMember): Promise<void>;
  onClose(): void;
}

export function MemberDialog({ member, save, onClose }: Props): VNode {
  const apps = useView('/api/apps');
  const action = useAction();
  const [role, setRole] = useState(member?.role ?? 'staff');

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const fields = new FormData(event.currentTarget as HTMLFormElement);
    const name = String(fields.get('name')).trim();
    const email = String(fields.get('email')) || undefined;
    action.run(async () => {
      await save({ id: member?.id ?? name, name, email, role, apps: fields.getAll('app').map(String) });
      onClose();
    });
  }

  return (
    <Dialog title={member ? `Edit ${member.name}` : 'Invite a person'} onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <label>
          Name
          <input name="name" defaultValue={member?.name} maxLength={255} autocomplete="off" required />
        </label>
        <label>
          Email, if they sign in through OIDC
          <input name="email" type="email" defaultValue={member?.email} autocomplete="off" />
        </label>
        <fieldset class="choices">
          <legend>Role</legend>
          {ROLES.map(([value, label, about]) => (
            <label key={value} class="choice">
              <input type="radio" name="role" checked={role === value} onChange={() => setRole(value)} />
              <strong>{label}</strong>
              <span class="muted small">{about}</span>
            </label>
          ))}
        </fieldset>
        <fieldset hidden={role === 'admin'}>
          <legend>Apps</legend>
          <Loaded view={apps}>
            {(names) => <AppBoxes apps={names} initial={names.length === 1 ? names : (member?.apps ?? [])} />}
          </Loaded>
        </fieldset>
        <Outcome of={action} />
        <div class="row end">
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" class="primary">
            {member ? 'Save' : 'Invite'}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
