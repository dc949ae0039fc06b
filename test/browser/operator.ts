import { expect, onTestFinished } from 'vitest';

const MAX_TABS = 200;

/** What an operator does in a tab. The tab's `url` is the dashboard's. */
export function operatorIn(tab) {
  const open = (path, params = {}) => tab.page.goto(`${tab.url}/#/${path}?${new URLSearchParams(params)}`);
  const button = (name, within = tab.page) => within.getByRole('button', { name, exact: true });

  /** Presses Tab until the control has the focus. */
  async function reach(control) {
    const element = await control.elementHandle();
    for (let tabs = 0; !(await element.evaluate((it) => it === document.activeElement)); tabs++) {
      if (tabs === MAX_TABS) throw new Error(`The keyboard does not reach ${control}`);
      await tab.page.keyboard.press('Tab');
    }
  }

  return {
    open,
    button,
    reach,
    openTimeline: ({ app, user, id }) => open('sessions/timeline', { app, user, session: id }),
    press: (name, within) => button(name, within).click(),
    enter: (control) => reach(control).then(() => tab.page.keyboard.press('Enter')),
    see: (text, within = tab.page) =>
      within.getByText(text, { exact: true }).filter({ visible: true }).first().waitFor(),

    /** For the rest of the test. */
    async takePhone() {
      const size = tab.page.viewportSize();
      await tab.page.setViewportSize({ width: 360, height: 740 });
      onTestFinished(() => tab.page.setViewportSize(size));
    },
    async expectToFit() {
      const tooWide = await tab.page.evaluate(() =>
        [document.documentElement, ...document.querySelectorAll('dialog')]
          .filter((box) => box.scrollWidth > box.clientWidth)
          .map((box) => box.tagName),
      );
      expect(tooWide).toEqual([]);
    },
  };
}

export const dashboardUrl = ({ deployment }) => /The dashboard is at (\S+)/.exec(deployment.logs)[1];
