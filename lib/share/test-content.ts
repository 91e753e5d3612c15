import type { ApiActivity, ApiSpan, FindingRecord, ResourceDetail } from '@/lib/api/resource';
import type { FrozenResource } from '@/lib/api/snapshots';
import { MINUTE, formatTime } from '@/lib/model/time';
import type { ResourceReport } from './report';

export const minute = (count: number): number => Date.UTC(2025, 2, 4, 10) + count * MINUTE;
export const at = (count: number): string => formatTime(minute(count));

const NAME = {
  id: 'r1',
  cluster: 'prod',
  group: 'example.com',
  kind: 'Widget',
  namespace: 'shop',
  name: 'orders',
};

export function testSpan(from: number, to: number | null, span: Partial<ApiSpan> = {}): ApiSpan {
  const blank = { reason: null, message: null, generation: null, writer: null };
  const times = { from: at(from), to: to === null ? null : at(to) };
  return { status: 'ready', tone: 'good', ...blank, ...times, ...span };
}

export function testFinding(finding: Partial<FindingRecord> = {}): FindingRecord {
  return {
    rule: 'error-logs',
    target: '',
    severity: 'critical',
    summary: 'Reports Ready, but its controller logs errors about it',
    since: at(30),
    evidence: [{ source: 'log', at: at(55), text: 'connection refused', count: 12 }],
    command: 'kubectl -n ops logs deploy/widgets',
    resource: NAME,
    openedAt: at(31),
    closedAt: null,
    resolution: null,
    ...finding,
  };
}

export function testActivity(activity: Partial<ApiActivity> = {}): ApiActivity {
  return {
    key: 'a1',
    source: 'log',
    fingerprint: 'refused',
    level: 'error',
    reason: null,
    text: 'connection refused',
    origin: 'ops/widgets-0',
    firstAt: at(30),
    lastAt: at(55),
    count: 12,
    ...activity,
  };
}

/** A Widget that has reported ready for an hour, with errors logged for the last half. */
export function testContent(overrides: Partial<ResourceDetail> = {}): FrozenResource {
  const resource: ResourceDetail = {
    ...NAME,
    reported: 'ready',
    claim: { text: 'Ready=True', field: 'status.conditions[0]' },
    findings: [testFinding()],
    unchecked: [],
    source: 's1',
    createdAt: at(0),
    changedAt: at(30),
    deletedAt: null,
    recent: [],
    labels: {},
    plural: 'widgets',
    controller: null,
    links: [],
    dependants: [],
    dependantCount: 0,
    otherLives: [],
    twins: [],
    ...overrides,
  };
  const timeline = {
    now: at(60),
    observedFrom: at(10),
    conditions: [],
    lanes: [{ kind: 'reported' as const, type: 'reported', spans: [testSpan(0, null)] }],
    gaps: [],
    findings: resource.findings.map(testFinding),
    revisions: [],
  };
  return { resource, timeline, activity: [testActivity()], object: null };
}

export function testReport(overrides: Partial<ResourceDetail> = {}): ResourceReport {
  const content = testContent(overrides);
  return { type: 'resource', takenAt: minute(60), note: '', view: {}, content };
}

/** Has `text` in every place that a cluster or a person can write to. */
export function reportSaying(text: string): ResourceReport {
  const evidence = [{ source: 'log' as const, at: at(55), text, origin: text }];
  const report = testReport({
    name: text,
    cluster: text,
    claim: { text, reason: text, message: text, field: text },
    findings: [testFinding({ summary: text, evidence, command: text })],
    unchecked: [{ what: text, why: text }],
  });
  const spans = [testSpan(0, null, { status: text, reason: text })];
  report.content.timeline.conditions.push({ kind: 'condition', type: text, spans });
  report.content.activity.push(testActivity({ text, fingerprint: text }));
  return { ...report, note: text };
}
