// The report as one HTML file, which runs no script and loads nothing.
import type { CallMade } from '@recado/contracts';
import { type Html, html } from '../html.ts';
import { counted } from '../terminal/text.ts';
import {
  callText,
  endingText,
  leftOutLines,
  markedReply,
  type Report,
  remarksOn,
  SIDES,
  type SideName,
  shortJson,
  type TurnReport,
  turnLabel,
  UNMATCHED,
  usageText,
  VERDICTS,
  verdictsIn,
} from './report.ts';

const RESULT_CHARS = 4_000;

export function renderHtml(report: Report): string {
  const { turns, verdicts, usage } = report;
  const found = verdictsIn(report);
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="content-security-policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>recado eval</title>
<style>${STYLE}</style>
<header>
  <h1>${counted(turns.length, 'recorded turn')}, played again</h1>
  <nav>${found.map((verdict) => html`<a class="${verdict}" href="#${verdict}"><b>${verdicts[verdict]}</b> ${VERDICTS[verdict]}</a>`)}</nav>
  ${SIDES.map((name) => html`<p class="muted sentence">${name}: ${usageText(usage[name])}</p>`)}
  ${leftOutLines(report).map((line) => html`<p class="remark">${line}</p>`)}
</header>
<main>${found.map(
    (verdict) => html`
  <h2 id="${verdict}" class="${verdict} sentence">${VERDICTS[verdict]}</h2>
  ${turns.filter((turn) => turn.verdict === verdict).map(turnHtml)}`,
  )}
</main>
</html>
`.source;
}

const turnHtml = (turn: TurnReport): Html => html`
  <details class="turn" ${turn.verdict === 'same' ? '' : 'open'}>
    <summary>
      <span class="muted"><bdi>${turnLabel(turn)}</bdi>, <time>${turn.time.slice(0, 16).replace('T', ' ')} UTC</time></span>
      <span class="said input" dir="auto">${turn.asked ?? turn.input}</span>
    </summary>
    ${turn.asked && html`<p class="said muted">Then: ${turn.input}</p>`}
    ${remarksOn(turn).map((line) => html`<p class="said remark">${line}</p>`)}
    <div class="sides">${SIDES.map((name) => sideHtml(turn, name))}</div>
  </details>`;

function sideHtml(turn: TurnReport, name: SideName): Html {
  const side = turn[name];
  const reply = markedReply(turn, name, (words) =>
    name === 'played' ? html`<ins>${words}</ins>` : html`<del>${words}</del>`,
  );
  return html`
      <section>
        <h3 class="sentence">${name} <span class="muted">${usageText(side.usage, side.models)}</span></h3>
        ${side.calls.map((call) => callHtml(name, call))}
        <p class="said" dir="auto">${reply}</p>
        ${endingText(side) && html`<p class="remark">${endingText(side)}</p>`}
      </section>`;
}

function callHtml(side: SideName, call: CallMade): Html {
  return html`<details class="call ${call.unmatched && 'unmatched'}">
          <summary><code>${callText(call)}</code> ${call.unmatched && html`<b>${UNMATCHED[side]}</b>`}</summary>
          <code>${shortJson(call.result, RESULT_CHARS)}</code>
        </details>`;
}

const STYLE = html`
  :root { color-scheme: light dark; --line: 1px solid light-dark(#e2e2ea, #2b2e3a); --bad: light-dark(#c32a3b, #ff8590); }
  * { box-sizing: border-box; margin: 0; }
  body { max-width: 76rem; margin: auto; padding: 1.5rem 1rem; font: 0.875rem / 1.5 system-ui, sans-serif; overflow-wrap: anywhere;
    background: light-dark(#f6f6f9, #0f1015); color: light-dark(#1a1b25, #e9eaf0); }
  h1 { font-size: 1.5rem; }
  h2 { font-size: 1.0625rem; margin: 2rem 0 0.5rem; }
  h3 { font-size: inherit; }
  code { font: 0.75rem / 1.55 ui-monospace, Menlo, Consolas, monospace; }
  time { white-space: nowrap; }
  summary { cursor: pointer; }
  nav { display: flex; flex-wrap: wrap; gap: 0.75rem; margin: 1rem 0; }
  nav a, .turn { border: var(--line); border-radius: 8px; background: light-dark(#fff, #181a21); }
  nav a { padding: 0.5rem 1rem; text-decoration: none; }
  nav b { display: block; font-size: 1.625rem; }
  .turn { margin-bottom: 0.5rem; }
  .turn > summary, .turn > p, section { padding: 0.5rem 1rem; }
  .input { display: block; margin-top: 0.25rem; padding: 0.5rem 1rem; font-weight: 600; border-radius: 6px; background: light-dark(#eeedfd, #26244a); }
  .sides { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)); }
  section { display: grid; gap: 0.5rem; align-content: start; border-top: var(--line); }
  .call { padding: 0.25rem 0.5rem; border-radius: 6px; background: light-dark(#f1f1f6, #21232d); }
  ins, del { text-decoration: none; border-radius: 3px; }
  ins { background: light-dark(#d4f5e0, #17452c); }
  del { background: light-dark(#fde0e3, #54222a); }
  .unmatched { outline: 1px solid var(--bad); }
  .said { white-space: pre-wrap; }
  .sentence::first-letter { text-transform: uppercase; }
  .muted { color: light-dark(#61647a, #9b9fb3); font-weight: normal; }
  .failed, .different_calls, .unmatched b { color: var(--bad); }
  .same_calls, .remark { color: light-dark(#935b00, #efb54e); }
  .same { color: light-dark(#137644, #55cf8f); }
`;
