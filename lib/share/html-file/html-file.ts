import type { Problem } from '@/lib/api/overview';
import type { FrozenResource } from '@/lib/api/snapshots';
import { inUtc } from '@/lib/timeline/clock';
import { headlineOfContent, nameOf } from '../headline';
import { affectedBy, headlineOfProblem, headlineOfReport, sightsOf, subjectOf } from '../report';
import type { Report, ViewReport } from '../report';
import { caveatOf, sinceText } from '../sight';
import type { Sight } from '../sight';
import { html } from './markup';
import type { Markup } from './markup';
import { badge, resourceSections } from './resource-sections';
import { STYLE } from './style';

/** The file holds no script and fetches nothing, and this has the browser see to it. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'";

function problemItem(problem: Problem, sights: Sight[]): Markup {
  return html`<li>
    ${badge(headlineOfProblem(problem))} <strong>${problem.title}</strong>
    <small>${affectedBy(problem)} · ${sinceText(problem.since, sights)}</small>
  </li>`;
}

function foldedResource(content: FrozenResource): Markup {
  const { resource } = content;
  return html`<details>
    <summary>
      ${badge(headlineOfContent(content))} ${nameOf(resource)} in ${resource.cluster}
    </summary>
    <div class="stack">${resourceSections(content, {})}</div>
  </details>`;
}

function viewSections({ problems, worst, total, sights }: ViewReport): Markup {
  const heading = worst.length < total ? `The worst ${worst.length} of ${total}` : 'Resources';
  return html`${
      problems.length > 0 &&
      html`<ul class="panel">
        ${problems.map((problem) => problemItem(problem, sights))}
      </ul>`
    }
    <h2>${heading}</h2>
    ${worst.map(foldedResource)}`;
}

/** For the copy that is served to an outsider. */
interface Served {
  nonce: string;
  head: Markup;
}

export function writeHtmlFile(report: Report, url: string, served?: Served): string {
  const headline = headlineOfReport(report);
  const sections =
    report.type === 'resource'
      ? resourceSections(report.content, report.view)
      : viewSections(report);
  const caveat = caveatOf(sightsOf(report));
  const nonce = served ? ` nonce="${served.nonce}"` : '';
  const style = { markup: `<style${nonce}>${STYLE}</style>` };
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${POLICY}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="color-scheme" content="light dark" />
        <title>${subjectOf(report)} · Crosscheck</title>
        ${served?.head}${style}
      </head>
      <body>
        <main>
          <header class="stack">
            <p>${badge(headline)} ${subjectOf(report)}</p>
            <h1>${headline.sentence}</h1>
            <small>
              Saved from Crosscheck, as of ${inUtc(report.takenAt)}. This copy does not update.
              ${served && 'Log lines and events are left out.'}
              <a href="${url}">Open in Crosscheck</a>
            </small>
          </header>
          ${caveat && html`<p class="panel caveat warn">${caveat}</p>`}
          ${report.note && html`<p class="panel note">${report.note}</p>`} ${sections}
        </main>
      </body>
    </html>`.markup;
}
