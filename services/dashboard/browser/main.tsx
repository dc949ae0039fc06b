import { render, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { refusals } from './lib/api.ts';
import { SignedIn, useMe } from './lib/me.ts';
import { linkTo, useRoute } from './lib/route.ts';
import { useView } from './lib/use-view.ts';
import { PAGES, type PageEntry } from './pages/index.ts';
import { SignIn, Unidentified } from './pages/sign-in.tsx';
import { Empty } from './parts/states.tsx';
import { Shell } from './shell.tsx';

function Dashboard(): VNode {
  const { page, params } = useRoute();
  // An admin may change the person's role or apps while the page is open.
  const me = useView('/api/access', {}, { everyMs: 10_000 });
  const [isRefused, setRefused] = useState(false);
  useEffect(() => refusals.addEventListener('refused', () => setRefused(true)), []);
  if (isRefused || page === 'sign-in') return <SignIn params={params} />;
  if (!me.data) return <Unidentified error={me.error} />;
  return (
    <SignedIn.Provider value={me.data}>
      <Pages />
    </SignedIn.Provider>
  );
}

function Pages(): VNode {
  const { page, params } = useRoute();
  const { roles } = useMe();
  const own = PAGES.filter(({ role }) => roles.includes(role));
  const home = own[0] as PageEntry;
  const shown = PAGES.find(({ path }) => page !== '' && path === page) ?? home;
  return (
    <Shell page={shown.path} pages={own}>
      {own.includes(shown) ? (
        <shown.View params={params} />
      ) : (
        <Empty icon="alert" title="Your role does not have this page">
          It needs the role "{shown.role}". <a href={linkTo(home.path)}>Go to your first page.</a>
        </Empty>
      )}
    </Shell>
  );
}

// Ignore the second click of a double click, since by then another button may be under the pointer.
addEventListener(
  'click',
  (event) => {
    if (event.detail < 2 || !(event.target as Element).closest('button')) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

render(<Dashboard />, document.body);
