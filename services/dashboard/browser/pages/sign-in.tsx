import type { VNode } from 'preact';
import { post } from '../lib/api.ts';
import { submitted } from '../lib/route.ts';
import { useAction } from '../lib/use-action.ts';
import { Brand } from '../parts/shell.tsx';
import { Outcome } from '../parts/states.tsx';

export function SignIn(): VNode {
  const action = useAction();
  function signIn(event: SubmitEvent): void {
    const { key } = submitted(event);
    action.run(async () => {
      await post('/api/sign-in', { key });
      location.reload();
      return undefined;
    });
  }

  return (
    <main class="sign-in">
      <form class="card stack" onSubmit={signIn}>
        <Brand />
        <div>
          <h1>Sign in</h1>
          <p class="muted">
            The key is the value of <code>RECADO_ADMIN_KEY</code>.
          </p>
        </div>
        <label>
          Admin key
          <input name="key" type="password" autocomplete="current-password" required autofocus />
        </label>
        <Outcome of={action} />
        <button type="submit" class="primary">
          Sign in
        </button>
      </form>
    </main>
  );
}
