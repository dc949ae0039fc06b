/** What an operator does in a tab. The tab's `url` is the dashboard's. */
export function operatorIn(tab) {
  const open = (path, params = {}) => tab.page.goto(`${tab.url}/#/${path}?${new URLSearchParams(params)}`);
  return {
    open,
    openTimeline: ({ app, user, id }) => open('sessions/timeline', { app, user, session: id }),
    press: (name, within = tab.page) => within.getByRole('button', { name, exact: true }).click(),
    see: (text, within = tab.page) =>
      within.getByText(text, { exact: true }).filter({ visible: true }).first().waitFor(),
  };
}

export const dashboardUrl = ({ deployment }) => /The dashboard is at (\S+)/.exec(deployment.logs)[1];
