import type { StaffMember } from '@recado/contracts';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { post, urlOf } from '../../lib/api.ts';
import { linkTo } from '../../lib/route.ts';
import { useAction } from '../../lib/use-action.ts';
import { useView } from '../../lib/use-view.ts';
import { SecretsDialog } from '../../parts/dialog.tsx';
import { Page } from '../../parts/page.tsx';
import { Badge, Empty, Loaded, Outcome } from '../../parts/states.tsx';
import { type Columns, Table } from '../../parts/table.tsx';
import { MemberDialog } from './member-dialog.tsx';

const COLUMNS: Columns = [['Person'], ['Role', 'narrow'], ['Apps'], ['Actions', 'buttons numeric']];

type Invitation = { name: string; token: string };

export function StaffPage(): VNode {
  const view = useView('/api/staff');
  const action = useAction();
  const [edited, setEdited] = useState<StaffMember | 'new'>();
  const [invitation, setInvitation] = useState<Invitation>();

  async function invite(member: StaffMember): Promise<void> {
    const { token } = await post<{ token: string }>('/api/staff/invite', member);
    setInvitation({ name: member.name, token });
  }

  async function save(member: StaffMember): Promise<void> {
    action.clear();
    if (edited !== 'new') await post('/api/staff/change', member);
    else if (view.data?.some(({ id }) => id === member.id))
      throw new Error(`${member.id} is on the staff already. For another person, give a fuller name.`);
    else await invite(member);
    view.refresh();
  }

  const renew = (member: StaffMember): unknown =>
    confirm(`Make a new link for ${member.name}? Their old link stops working, and they are signed out.`) &&
    action.run(() => invite(member));

  const remove = ({ id, name }: StaffMember): unknown =>
    confirm(`Remove ${name}? They are signed out at once.`) &&
    action.run(async () => {
      await post('/api/staff/remove', { id }).finally(view.refresh);
      return `${name} was removed.`;
    });

  return (
    <Page
      title="Staff"
      about="Who may sign in, and what each of them may open."
      actions={
        <button type="button" class="primary" onClick={() => setEdited('new')}>
          Invite a person
        </button>
      }
    >
      <Outcome of={action} />
      <Loaded view={view}>
        {(staff) =>
          staff.length === 0 ? (
            <Empty icon="staff" title="Nobody is on the staff yet">
              Give each person a sign-in of their own, so that replies and decisions carry their name.
            </Empty>
          ) : (
            <Table class="staff" columns={COLUMNS}>
              {staff.map((member) => (
                <tr key={member.id}>
                  <td class="wide">
                    <a href={linkTo('audit', { staffId: member.id })} title="What they did">
                      <bdi>{member.name}</bdi>
                    </a>
                    <p class="muted clipped">{member.email}</p>
                  </td>
                  <td>
                    <Badge tone={member.role === 'admin' ? 'warn' : 'plain'}>{member.role}</Badge>
                  </td>
                  <td>{member.role === 'admin' ? 'Every app' : member.apps.join(', ')}</td>
                  <td>
                    <div class="row end">
                      <button type="button" onClick={() => setEdited(member)}>
                        Edit
                      </button>
                      <button type="button" onClick={() => renew(member)}>
                        New link
                      </button>
                      <button type="button" class="danger" onClick={() => remove(member)}>
                        Remove
                      </button>
                    </div>
                  </td>
                </tr>
              ))}
            </Table>
          )
        }
      </Loaded>
      {edited && (
        <MemberDialog
          member={edited === 'new' ? undefined : edited}
          save={save}
          onClose={() => setEdited(undefined)}
        />
      )}
      {invitation && !edited && <InvitationDialog {...invitation} onClose={() => setInvitation(undefined)} />}
    </Page>
  );
}

const InvitationDialog = ({ name, token, onClose }: Invitation & { onClose(): void }): VNode => (
  <SecretsDialog
    title={`Send this link to ${name}`}
    secrets={{
      Link: urlOf('/') + linkTo('sign-in', { token }),
      'Its token, which is also a key for the API': token,
    }}
    onClose={onClose}
  >
    It is shown only now. Whoever has it is signed in as them, so send it as you would a password.
  </SecretsDialog>
);
