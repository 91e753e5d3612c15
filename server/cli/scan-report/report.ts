import type { MuteRequest } from '@/lib/api/mutes';
import type { ApiFinding, Resource } from '@/lib/api/resource';
import { evidenceOfWrite } from '@/lib/evidence/audit';
import { formatTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { claimWithMessage, REPORTED_STATES, SEVERITIES } from '@/lib/model/verdict';
import { muteFor, muteOfFinding, whyMuteIsIdle } from '@/lib/model/mutes';
import { toApiResource } from '@/server/engine/judged';
import type { Judgement } from '../judgement';
import type { FailOn } from '../options';
import { groupProblems } from './problems';
import type { GroupedProblem } from './problems';

export interface ScanReport {
  at: string;
  timeNotice?: string;
  /** Worst first. */
  resources: Resource[];
  /** Worked out when it is called, as only the reports for people need it. */
  problems(): GroupedProblem[];
  /** A resource's last write if that was refused, or else its latest Warning event, in words. */
  lastWarningOf(resource: Resource): string | undefined;
  warnings: string[];
  /** Those of the warnings that mean the scan could not do its job. */
  faults: string[];
  /** By resource id, each reason for which it fails the scan. */
  failures: Map<string, string[]>;
  /** What `--wait` was still waiting for when it gave up. */
  unsettled: Resource[];
}

export function reportOf(judgement: Judgement, mutes: MuteRequest[], failOn: FailOn[]): ScanReport {
  const judged = [
    ...judgement.clusters.flatMap(({ engine }) => engine.judged()),
    ...(judgement.restored ?? []).flatMap(({ resources }) => resources),
  ];
  const resources = worstFirst(
    (judgement.served ?? judged.map(toApiResource)).map((each) =>
      withMutes(each, mutes, judgement.at),
    ),
  );
  const isUnsettled = ({ id }: Resource): boolean => judgement.unsettled?.has(id) === true;

  const failures = new Map<string, string[]>();
  for (const resource of resources) {
    // A deploy has not passed while a contradiction is merely too young to be a finding.
    const reasons = reasonsToFail(resource, judgement.unsettled ? [...failOn, 'pending'] : failOn);
    if (isUnsettled(resource)) reasons.push(`not ready in time: ${lagOf(resource)}`);
    if (reasons.length > 0) failures.set(resource.id, reasons);
  }
  const warnings = [...judgement.faults, ...judgement.warnings, ...idleMutes(mutes, resources)];
  return {
    at: formatTime(judgement.at),
    timeNotice: judgement.timeNotice,
    lastWarningOf: ({ id }) => lastWarning(judgement, id),
    resources,
    problems: () => groupProblems(judgement, resources),
    warnings,
    faults: judgement.faults,
    failures,
    unsettled: resources.filter(isUnsettled),
  };
}

function lastWarning({ clusters }: Judgement, id: string): string | undefined {
  const [context] = clusters.flatMap(({ engine }) => engine.inspect(id) ?? []);
  const refused = context?.refusals.at(-1);
  if (refused) return evidenceOfWrite(refused).text;
  const warnings = (context?.messages ?? []).filter(
    ({ source, meaning }) => source === 'event' && meaning === 'error',
  );
  const last = warnings.sort((a, b) => (a.times.at(-1) ?? 0) - (b.times.at(-1) ?? 0)).at(-1);
  return last && last.text + (last.count > 1 ? ` (${last.count} times)` : '');
}

export function unmuted({ findings }: Resource): ApiFinding[] {
  return findings.filter(({ mutedBy }) => !mutedBy);
}

/** `Ready=False (Timeout): no answer`. */
export function claimOf({ claim }: Resource): string {
  return claimWithMessage(claim);
}

/** Why `--wait` did not take it for ready. */
export function lagOf(resource: Resource): string {
  return resource.reported === 'ready' ? 'its status is about an older spec' : claimOf(resource);
}

function withMutes(resource: Resource, mutes: MuteRequest[], now: Time): Resource {
  if (mutes.length === 0) return resource;
  const findings = resource.findings.map((finding) => {
    const mute = muteOfFinding(mutes, resource, finding, now);
    return mute
      ? { ...finding, mutedBy: { id: `config-${mutes.indexOf(mute)}`, reason: mute.reason } }
      : finding;
  });
  const pending = resource.pending?.filter(({ rule }) => !muteFor(mutes, resource, rule, now));
  return { ...resource, findings, pending };
}

/** One config file serves scans of many selections, so a mute matters only if its rule has fired. */
function idleMutes(mutes: MuteRequest[], resources: Resource[]): string[] {
  return mutes.flatMap((mute) => {
    const hasFired = resources.some((each) => unmuted(each).some(({ rule }) => rule === mute.rule));
    const why = hasFired && whyMuteIsIdle(mute, resources);
    return why ? `the config file's mute of ${mute.rule} mutes nothing: ${why}` : [];
  });
}

function reasonsToFail(resource: Resource, failOn: FailOn[]): string[] {
  const mildest = SEVERITIES.findLast((severity) => failOn.includes(severity)) ?? 'warning';
  const reasons = unmuted(resource)
    .filter(({ severity }) => SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(mildest))
    .map(({ rule, summary }) => `${rule}: ${summary}`);
  if (failOn.includes('failed') && resource.reported === 'failed')
    reasons.push(`failed: ${claimOf(resource)}`);
  if (failOn.includes('pending')) {
    reasons.push(
      ...(resource.pending ?? []).map(({ rule, summary }) => `pending ${rule}: ${summary}`),
    );
  }
  if (failOn.includes('unchecked')) {
    reasons.push(...resource.unchecked.map(({ what, why }) => `unchecked: ${what}: ${why}`));
  }
  return reasons;
}

function worstFirst(resources: Resource[]): Resource[] {
  const ranked = resources.map((resource) => {
    const severities = unmuted(resource).map(({ severity }) => SEVERITIES.indexOf(severity));
    const ranks = [
      Math.min(SEVERITIES.length, ...severities),
      resource.reported === 'failed' || resource.pending?.length ? 0 : 1,
      resource.isConfiguration
        ? REPORTED_STATES.length
        : REPORTED_STATES.indexOf(resource.reported),
    ];
    const { cluster, group, kind, namespace, name } = resource;
    return { resource, order: [...ranks, cluster, group, kind, namespace, name].join(' ') };
  });
  return ranked.sort((a, b) => (a.order < b.order ? -1 : 1)).map(({ resource }) => resource);
}
