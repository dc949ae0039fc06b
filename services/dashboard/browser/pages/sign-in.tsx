import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { post, urlOf } from '../lib/api.ts';
import { linkTo, type PageProps, parseRoute, submitted } from '../lib/route.ts';
import { useAction } from '../lib/use-action.ts';
import { Brand, signOut } from '../parts/shell.tsx';
import { Notice, Outcome } from '../parts/states.tsx';

/** An invitation leads here with a `token`. It is in the fragment, which no server or proxy is sent. */
export function SignIn({ params: { token } }: PageProps): VNode {
  const action = useAction();

  const signIn = (key?: string): unknown =>
    action.run(async () => {
      await post('/api/sign-in', { key });
      if (parseRoute(location.hash).page === 'sign-in') history.replaceState(null, '', urlOf('/'));
      location.reload();
      return undefined;
    });

  useEffect(() => {
    if (!token) return;
    location.replace(linkTo('sign-in'));
    signIn(token);
  }, [token]);

  return (
    <Card>
      <h1>Sign in</h1>
      <form class="stack" onSubmit={(event) => signIn(submitted(event).key)}>
        <label>
          Token or admin key
          <input name="key" type="password" autocomplete="current-password" required autofocus />
        </label>
        <Outcome of={action} />
        <button type="submit" class="primary">
          Sign in
        </button>
      </form>
      <p class="muted small">
        The link that you were invited with signs you in too. The admin key is the value of{' '}
        <code>RECADO_ADMIN_KEY</code>.
      </p>
    </Card>
  );
}

/** Shown until the dashboard knows who is signed in. Only the admin key needs no other service for that. */
export function Unidentified({ error }: { error?: string }): VNode {
  if (!error) return <div class="loading" role="status" aria-label="Loading" />;
  return (
    <Card>
      <Notice tone="bad">{error}</Notice>
      <p class="muted">This page keeps trying. Meanwhile an admin can sign in with the admin key.</p>
      <button type="button" onClick={signOut}>
        Sign out
      </button>
    </Card>
  );
}

const Card = ({ children }: { children: ComponentChildren }): VNode => (
  <main class="sign-in">
    <div class="card stack">
      <Brand />
      {children}
    </div>
  </main>
);
