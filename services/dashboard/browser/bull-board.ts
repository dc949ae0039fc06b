// Runs in Bull Board's page, which has no setting for single buttons. It hides those that the server refuses.
const NEVER = /^(Add job|Empty|Obliterate)$/;

function hideIf(isRefused: boolean, control: HTMLElement): void {
  control.style.display = isRefused ? 'none' : '';
}

new MutationObserver(() => {
  const haveEnded = /[?&]status=(completed|failed)/.test(location.search);
  for (const control of document.querySelectorAll<HTMLElement>('button, [role=menuitem]')) {
    const label = control.textContent.trim();
    hideIf(NEVER.test(label) || (label === 'Clean all' && !haveEnded), control);
  }
  // A job's buttons have no labels. In a row of more than three, only the first is allowed: Retry, Promote or the priority.
  for (const { children } of document.querySelectorAll('[class^=jobActions]'))
    for (const [at, item] of [...children].entries())
      hideIf(at > 0 || children.length <= 3, item as HTMLElement);
}).observe(document.body, { childList: true, subtree: true });
