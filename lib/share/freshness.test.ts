import { describe, expect, it } from 'vitest';
import { writeHtmlFile } from './html-file/html-file';
import { writeMessage } from './message';
import { previewOf } from './preview';
import { headlineOfReport, reportOfSnapshot, reportOfView } from './report';
import { SLACK } from './slack';
import { at, minute, testContent, testFinding, testReport } from './test-content';

const LINK = 'https://crosscheck.example/';
const LOST = 'May be out of date: prod not observed since 2025-03-04 10:40:00 UTC';
const GAP = { from: at(40), to: null, why: 'connection refused' };

const texts = (report) => [writeMessage(SLACK, report, LINK), writeHtmlFile(report, LINK)];
const everyFormat = (report) => [...texts(report), previewOf(report).description];

const problemSince = (since) => {
  const resources = [testContent().resource];
  return { type: 'finding', severity: 'critical', title: 'Lies', since, count: 1, resources };
};

function viewOf(source, { filter = {}, problems = [], problemCount = problems.length } = {}) {
  const live = { key: 's1', cluster: 'prod', state: 'live', since: at(40), now: at(60) };
  const sources = [{ ...live, ready: true, ...source }];
  const inbox = { problems, total: problemCount };
  return reportOfView({ filter, inbox, total: 1, sources, leftOut: [] }, minute(999));
}

function snapshotOf(content, problems = []) {
  const subject = { type: 'view', filter: {} };
  const rest = { total: 1, note: '', leftOut: [], createdAt: at(999) };
  return reportOfSnapshot({ subject, frozen: [content], problems, ...rest });
}

describe('a cluster that is out of sight', () => {
  const blind = (overrides) => {
    const report = testReport(overrides);
    report.content.timeline.gaps.push(GAP);
    return report;
  };

  it.each([
    ['a resource', blind()],
    ['a view', viewOf({ state: 'stale' })],
    ['a snapshot of a view', snapshotOf(blind().content)],
  ])('is told of in every format of %s', (_, report) => {
    for (const text of everyFormat(report)) expect(text).toContain(LOST);
  });

  it('takes the good news from a headline, and leaves the bad', () => {
    expect(headlineOfReport(blind({ findings: [] })).label).toBe('Not observed');
    expect(headlineOfReport(viewOf({ state: 'stale' })).label).toBe('Incomplete');
    expect(headlineOfReport(blind()).label).toBe('Critical');
  });

  it.each([
    ['a view of another', viewOf({ state: 'stale' }, { filter: { cluster: 'lab' } })],
    ['a resource that was deleted', blind({ deletedAt: at(35) })],
  ])('is nothing to %s', (_, report) => {
    for (const text of everyFormat(report)) expect(text).not.toContain('out of date');
  });
});

it('says that a cluster is still being read', () => {
  for (const text of everyFormat(viewOf({ ready: false })))
    expect(text).toContain('still reading prod');
});

describe('a capture', () => {
  const problems = [problemSince(at(60)), problemSince(at(20))];
  const views = [viewOf({ state: 'capture' }, { problems }), snapshotOf(testContent(), problems)];

  it('does not give its own time as the start of a finding', () => {
    const resource = testReport({ findings: [testFinding({ since: at(60) })] });
    for (const text of [resource, ...views].flatMap(texts)) {
      expect(text).toContain('since an unknown time');
      expect(text).not.toContain('since 2025-03-04 11:00:00');
    }
    for (const text of views.flatMap(texts)) expect(text).toContain('since 2025-03-04 10:20:00');
  });

  it('is as of its own time, whenever it is shared', () => {
    expect(views.map(({ takenAt }) => takenAt)).toEqual([minute(60), minute(60)]);
  });
});

it('counts the problems that were not fetched', () => {
  const report = viewOf({}, { problems: [problemSince(at(20))], problemCount: 250 });
  const message = writeMessage(SLACK, report, LINK);
  expect(message).toContain('(and 249 other problems)');
  expect(message).toContain('• and 249 more');
});

it.each([
  ['was found at first sight', at(0), at(10), true],
  ['has evidence from before that', at(0), at(5), false],
  ['began under watch', at(0), at(30), false],
  ['is as old as a resource that was seen being made', at(10), at(10), false],
])('says whether a finding that %s may be older', (_, createdAt, since, mayBeOlder) => {
  const report = testReport({ createdAt, findings: [testFinding({ since })] });
  for (const text of texts(report)) expect(text.includes('UTC or earlier')).toBe(mayBeOlder);
});
