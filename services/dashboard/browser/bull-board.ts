// Runs in Bull Board's page, which has no setting for single buttons. It hides those that the server refuses.
const NEVER = /^(Add job|Empty|Obliterate|Update Data|Duplicate|Reschedule|Repriorit\w+)$/i;
const ONLY_WHEN_ENDED = /^Clean( all)?$/i;

new MutationObserver(() => {
  const haveEnded = /[?&]status=(completed|failed)/.test(location.search);
  for (const control of document.querySelectorAll<HTMLElement>('button, [role=menuitem]')) {
    const label = (control.ariaLabel ?? control.textContent).trim();
    const isRefused = NEVER.test(label) || (ONLY_WHEN_ENDED.test(label) && !haveEnded);
    control.style.display = isRefused ? 'none' : '';
  }
}).observe(document.body, { childList: true, subtree: true });
