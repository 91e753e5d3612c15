import type { ApiEvidence, ApiFinding, FindingRecord } from '@/lib/api/resource';
import type { FrozenResource } from '@/lib/api/snapshots';
import { claimText } from '@/lib/model/verdict';
import { RULES } from '@/lib/rules/all-rules';
import { counted, ruleLabel } from '@/lib/text/wording';
import { groupActivity } from '@/lib/timeline/activity-groups';
import { inUtc } from '@/lib/timeline/clock';
import { keyedEvidence } from '@/lib/timeline/evidence-key';
import { gistOf } from '@/lib/timeline/gist';
import type { View } from '@/lib/timeline/view';
import { toYaml } from '@/lib/timeline/yaml-diff';
import { evidenceAgainst } from '../evidence-against';
import { foldFindings, severityMark } from '../headline';
import type { FindingFamily, Headline } from '../headline';
import { closedFindingIn } from '../report';
import { rangeShown } from '../report-scene';
import { freshnessOfContent, sinceText } from '../freshness';
import { html } from './markup';
import type { Markup } from './markup';
import { timelineSection } from './timeline-section';

export function badge({ tone, label }: Omit<Headline, 'sentence'>): Markup {
  return html`<span class="badge ${tone}">${label}</span>`;
}

type Quote = Omit<ApiEvidence, 'source'> & { source: string };

export function quote({ source, at, origin, count = 1, text }: Quote, isSelected: boolean): Markup {
  const facts = [source, inUtc(at), count > 1 && `×${count}`, origin].filter(Boolean).join(' · ');
  const marker = isSelected && 'selected';
  return html`<li class="${marker}"><small>${facts}</small><code>${text}</code></li>`;
}

function findingBlock(finding: ApiFinding, content: FrozenResource, view: View): Markup {
  const { severity, summary, rule, since, mutedBy, command } = finding;
  const onset = sinceText(since, [freshnessOfContent(content)]);
  const evidence = evidenceAgainst(content.resource.claim, finding).map((item) => {
    return quote(item, item.key === view.evidence);
  });
  return html`<div class="stack">
    <div>
      ${badge(severityMark(severity))} <strong>${summary}</strong>
      <small>${ruleLabel(rule)} · ${onset}${mutedBy && ` · muted: ${mutedBy.reason}`}</small>
    </div>
    <ul>
      ${evidence}
    </ul>
    <pre>${command}</pre>
    <p><strong>Next:</strong> ${RULES[rule].nextStep}</p>
  </div>`;
}

function familyBlock(
  { lead, secondary }: FindingFamily<ApiFinding>,
  content: FrozenResource,
  view: View,
): Markup {
  const folded = secondary.map((finding) => {
    const block = findingBlock(finding, content, view);
    return html`<details>
      <summary>Same cause: ${ruleLabel(finding.rule)}</summary>
      ${block}
    </details>`;
  });
  return html`${findingBlock(lead, content, view)}${folded}`;
}

function closedBlock(finding: FindingRecord, view: View): Markup {
  const { summary, since, closedAt } = finding;
  return html`<div class="stack">
    <div>
      ${badge({ tone: 'neutral', label: 'Closed' })} <strong>${summary}</strong>
      <small>From ${inUtc(since)} to ${inUtc(closedAt ?? '')}</small>
    </div>
    <ul>
      ${keyedEvidence(finding).map((item) => quote(item, item.key === view.evidence))}
    </ul>
  </div>`;
}

function verdictSection(content: FrozenResource, view: View): Markup {
  const { claim, findings, unchecked, pending = [] } = content.resource;
  const families = foldFindings(findings).map((family) => familyBlock(family, content, view));
  const closed = closedFindingIn(content, view);
  const blocks = [
    ...(closed ? [closedBlock(closed, view)] : []),
    ...families,
    ...pending.map(
      ({ summary, dueAt }) =>
        html`<p>
          ${badge({ tone: 'warn', label: 'Pending' })} ${summary} (due at ${inUtc(dueAt)})
        </p>`,
    ),
  ];
  return html`<section class="panel verdict">
    <div class="stack">
      <h2>What it reports</h2>
      <code>${claimText(claim)}</code>
      ${claim.message && html`<p>${claim.message}</p>`}
      ${claim.field && html`<small>Decided by ${claim.field}</small>`}
      ${claim.since && html`<small>Since ${inUtc(claim.since)}</small>`}
    </div>
    <div class="stack">
      <h2>What the evidence says</h2>
      ${blocks.length > 0 ? blocks : html`<p>Nothing that was checked disagrees.</p>`}
      ${unchecked.map(({ what, why }) => html`<small>Not checked: ${what} (${why})</small>`)}
    </div>
  </section>`;
}

function activitySection(content: FrozenResource, view: View): Markup | false {
  const quotes = groupActivity(content.activity, rangeShown(content, view)).map((group) => {
    const { source, level, lastAt, origin } = group.latest;
    const line = { at: lastAt, origin, text: gistOf(group.latest) };
    const item = { ...line, source: `${source} (${level})`, count: group.count };
    return quote(item, group.key === view.evidence);
  });
  const { cut = 0, restricted = 0 } = content.activityLeftOut ?? {};
  const leftOut = cut + restricted;
  if (quotes.length === 0 && leftOut === 0) return false;
  return html`<details class="panel" open>
    <summary>Logs and events</summary>
    <ul>
      ${quotes}
    </ul>
    ${leftOut > 0 && html`<small>This file leaves out ${counted(leftOut, 'more message')}.</small>`}
  </details>`;
}

function objectSection({ object }: FrozenResource): Markup | false {
  if (!object) return false;
  return html`<details class="panel">
    <summary>The object at ${inUtc(object.revision.at)}</summary>
    <pre>${toYaml(object.object)}</pre>
  </details>`;
}

export function resourceSections(content: FrozenResource, view: View): Markup {
  return html`${verdictSection(content, view)} ${timelineSection(content, view)}
  ${activitySection(content, view)} ${objectSection(content)}`;
}
