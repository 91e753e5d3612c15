import type { Problem } from '@/lib/api/overview';
import type { Diagnosis } from '@/lib/api/problem';
import type { FrozenResource } from '@/lib/api/snapshots';
import { treeInWords } from '@/lib/problems/tree';
import { RULES } from '@/lib/rules/all-rules';
import { inUtc } from '@/lib/timeline/clock';
import { keyedEvidence } from '@/lib/timeline/evidence-key';
import { asEvidence } from '@/lib/timeline/gist';
import { headlineOfContent, nameOf } from '../headline';
import {
  affectedBy,
  describeStep,
  headlineOfProblem,
  headlineOfReport,
  freshnessOfReport,
  subjectOf,
} from '../report';
import type { Report, ViewReport } from '../report';
import { caveatOf, sinceText } from '../freshness';
import type { Freshness } from '../freshness';
import { html } from './markup';
import type { Markup } from './markup';
import { badge, quote, resourceSections } from './resource-sections';
import { STYLE } from './style';

/** The file holds no script and fetches nothing, and this has the browser see to it. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'";

function problemItem(problem: Problem, freshness: Freshness[]): Markup {
  return html`<li>
    ${badge(headlineOfProblem(problem))} <strong>${problem.title}</strong>
    <small>${affectedBy(problem)} · ${sinceText(problem.since, freshness)}</small>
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

function problemSections(
  diagnosis: Diagnosis,
  { since, closed }: Problem,
  freshness: Freshness[],
): Markup {
  const { tree, changes, finding, latestError } = diagnosis;
  const rows = treeInWords(tree).map(
    ({ row, name, said }) =>
      html`<li
        class="${row.depth > 0 && 'below'}"
        style="margin-left:${Math.min(row.depth, 6) * 20}px"
      >
        <strong class="${row.type === 'blocker' && 'blocker bad'}">${name}</strong>
        ${said && html`<small>${said}</small>`}
      </li>`,
  );
  const steps = changes.map(
    (step) => html`<li><small>${inUtc(step.at)}</small>${describeStep(step, diagnosis)}</li>`,
  );
  const errors = latestError ? [asEvidence(latestError)] : [];
  const evidence = finding ? keyedEvidence(finding) : errors;
  return html`<section class="panel stack">
      <div>
        <h2>${closed ? 'What was affected' : 'What is affected'}</h2>
        <small
          >Down to the cause,
          ${sinceText(since, freshness)}${closed && `, until ${inUtc(closed.at)}`}</small
        >
      </div>
      <ul class="tree">
        ${rows}
      </ul>
    </section>
    <section class="panel stack">
      <h2>What changed</h2>
      <ul>
        ${steps}
      </ul>
    </section>
    ${
      evidence.length > 0 &&
      html`<section class="panel stack">
        <h2>Evidence</h2>
        <ul>
          ${evidence.map((item) => quote(item, false))}
        </ul>
        ${
          finding &&
          !closed &&
          html`<pre>${finding.command}</pre>
            <p><strong>Next:</strong> ${RULES[finding.rule].nextStep}</p>`
        }
      </section>`
    }`;
}

function viewSections({ problems, worst, total, freshness, diagnosis }: ViewReport): Markup {
  const heading = worst.length < total ? `The worst ${worst.length} of ${total}` : 'Resources';
  const [first] = problems;
  const summary =
    first &&
    (diagnosis
      ? problemSections(diagnosis, first, freshness)
      : html`<ul class="panel">
          ${problems.map((problem) => problemItem(problem, freshness))}
        </ul>`);
  return html`${summary}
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
  const caveat = caveatOf(freshnessOfReport(report));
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
