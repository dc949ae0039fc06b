import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { SignInFailure } from '../../src/views/index.ts';
import { post, signOut, urlOf } from '../lib/api.ts';
import { linkTo, type PageProps, parseRoute, submitted } from '../lib/route.ts';
import { useAction } from '../lib/use-action.ts';
import { useView } from '../lib/use-view.ts';
import { Brand } from '../parts/brand.tsx';
import { Loading, Notice, Outcome } from '../parts/states.tsx';

const FAILURES: Record<SignInFailure, string> = {
  expired: 'That sign-in took too long, or began in another browser. Try again.',
  refused:
    "The provider did not sign you in. If that was not your choice, the dashboard's log has the cause.",
  unverified: 'The provider has not verified your email, so it cannot be trusted here.',
  'not-on-staff': 'Nobody on the staff has your email. Ask an admin to add it.',
  unavailable: 'Recado cannot check the staff now. Try again shortly.',
};

/** An invitation leads here with a `token`. It is in the fragment, which no server or proxy is sent. */
export function SignIn({ params: { token, failure } }: PageProps): VNode {
  const action = useAction();
  const { provider } = useView('/api/sign-in').data ?? {};
  const isUntried = !action.busy && !action.error;

  const signIn = (key?: string): unknown =>
    action.run(async () => {
      await post('/api/sign-in', { key });
      if (parseRoute(location.hash).page === 'sign-in') history.replaceState(null, '', urlOf('/'));
      location.reload();
    });

  const goToProvider = (): unknown =>
    action.run(async () => {
      const page = parseRoute(location.hash).page === 'sign-in' ? '' : location.hash;
      location.assign((await post<{ url: string }>('/api/oidc/start', { page })).url);
    });

  useEffect(() => {
    if (!token) return;
    location.replace(linkTo('sign-in'));
    signIn(token);
  }, [token]);

  return (
    <Card>
      <h1>Sign in</h1>
      {failure && isUntried && (
        <Notice tone="bad">{FAILURES[failure as SignInFailure] ?? FAILURES.refused}</Notice>
      )}
      <Outcome of={action} />
      {provider && (
        <button type="button" class="primary clipped" onClick={goToProvider}>
          Continue with {provider}
        </button>
      )}
      <form class="stack" onSubmit={(event) => signIn(submitted(event).key)}>
        <label>
          Token or admin key
          <input name="key" type="password" autocomplete="current-password" required autofocus />
        </label>
        <button type="submit" class={provider ? undefined : 'primary'}>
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
  if (!error) return <Loading />;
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
