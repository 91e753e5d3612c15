import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { RULES } from '@/lib/rules/all-rules';
import { episodeKey } from '@/lib/timeline/evidence-key';
import { foldFindings, headlineOf } from './headline';
import { writeHtmlFile } from './html-file/html-file';
import { MARKDOWN } from './markdown';
import { writeMessage } from './message';
import { isLocalLink, previewOf } from './preview';
import { fileNameOf, reportOfView } from './report';
import { developmentsSince } from './since-then';
import { SLACK } from './slack';
import { at, reportSaying, testContent, testFinding, testReport } from './test-content';

fc.configureGlobal({ seed: 7, numRuns: 150 });

const LINK = 'https://crosscheck.example/r/r1';
const FRAGMENTS = [
  ...['@channel', '@here', '<!everyone>', '<@U123>', '<https://x.example|click>', '@octocat'],
  ...['[a](https://x.example)', '![', '</pre>', '<script>', '" onload="', "'", '&', ':fire:'],
  ...['`', '```', '*', '_', '~', '\\', '\n', '\n# ', '\u202e', ' ', 'word'],
];
const hostileText = fc
  .array(fc.constantFrom(...FRAGMENTS), { minLength: 1 })
  .map((parts) => `x${parts.join('')}`);
const occurrences = (text, pattern) => text.match(pattern)?.length ?? 0;

describe('a view that lacks a cluster', () => {
  const inbox = { problems: [], total: 0 };
  const lacking = (filter) =>
    reportOfView({ filter, inbox, total: 0, sources: [], leftOut: ['prod'] }, 0);

  it('says so in every format, and does not pass for health', () => {
    const report = lacking({});
    const preview = JSON.stringify(previewOf(report));
    for (const text of [writeMessage(SLACK, report, LINK), writeHtmlFile(report, LINK), preview]) {
      expect(text).toContain('without prod, where permissions could not be checked');
      expect(text).not.toContain('disagrees');
    }
  });

  it('is whole if it asks for another', () => {
    expect(JSON.stringify(previewOf(lacking({ cluster: 'lab' })))).not.toContain('prod');
  });
});

describe('a problem', () => {
  function reportOn(text) {
    const { resource } = testContent({ name: text });
    const row = { resources: [], count: 1 };
    const diagnosis = {
      tree: [
        {
          ...row,
          type: 'affected',
          depth: 0,
          label: `Widget ${text}`,
          text,
          resources: [resource],
        },
        { ...row, type: 'blocker', depth: 1, label: 'Secret shop/uri does not exist' },
      ],
      changes: [
        { type: 'reference', at: at(29), cluster: 'prod', text: 'Secret shop/uri was deleted' },
        { type: 'began', at: at(30), cluster: 'prod', text, resource },
      ],
      finding: testFinding(),
    };
    const problem = {
      type: 'finding',
      severity: 'critical',
      title: 'No Secret',
      since: at(30),
      count: 1,
      resources: [resource],
    };
    const inbox = { problems: [problem], total: 1 };
    return reportOfView(
      { filter: { problem: 'p1' }, inbox, total: 1, sources: [], leftOut: [], diagnosis },
      0,
    );
  }

  it('has its tree, what changed and its evidence in every format, but no log in a preview', () => {
    const report = reportOn('orders');
    for (const text of [
      writeMessage(SLACK, report, LINK),
      writeMessage(MARKDOWN, report, LINK),
      writeHtmlFile(report, LINK),
    ])
      expect(text).toMatch(
        /Widget orders[^]*uri does not exist[^]*uri was deleted[^]*connection refused/,
      );
    expect(previewOf(report).description).toContain(
      'Just before it began: Secret shop/uri was deleted',
    );
    expect(previewOf(report).description).not.toContain('refused');
  });

  it("keeps the cluster's text as text", () => {
    fc.assert(
      fc.property(hostileText, (text) => {
        const slack = writeMessage(SLACK, reportOn(text), LINK);
        expect(occurrences(slack, /```/g)).toBe(4);
        expect(slack).not.toMatch(/[<>]|@(here|channel)/);
        expect(writeHtmlFile(reportOn(text), LINK)).not.toMatch(/<script|" onload/);
      }),
    );
  });
});

describe('Slack text', () => {
  it('has the claim, the evidence, the command and the link', () => {
    expect(writeMessage(SLACK, testReport(), LINK).split('\n')).toEqual([
      '*Critical: Reports Ready, but its controller logs errors about it*',
      'Widget shop/orders in prod, as of 2025-03-04 11:00:00 UTC',
      'Reports `Ready=True`',
      'Disagrees since 2025-03-04 10:30:00 UTC (error-logs):',
      '• log, 2025-03-04 10:55:00 UTC ×12: `connection refused`',
      '```kubectl -n ops logs deploy/widgets```',
      `Next: ${RULES['error-logs'].nextStep}`,
      LINK,
    ]);
  });

  it('does not repeat the claim as evidence, but keeps an earlier one', () => {
    const report = testReport();
    const texts = ['Ready=True', 'Ready=False'];
    const evidence = texts.map((text) => ({ source: 'status', at: at(0), text }));
    report.content.resource.findings = [testFinding({ evidence })];
    expect(writeMessage(SLACK, report, LINK).match(/Ready=\w+/g)).toEqual(texts);
  });

  it('pings nobody and keeps its shape, whatever the cluster says', () => {
    const plain = writeMessage(SLACK, reportSaying('x'), LINK);
    fc.assert(
      fc.property(hostileText, (text) => {
        const message = writeMessage(SLACK, reportSaying(text), LINK);
        expect(message).not.toMatch(/@(channel|here|everyone)|<|\u202e/);
        expect(message.replace(/```.*```/, '')).not.toMatch(/@\w|:fire:|:\/\/x/);
        expect(occurrences(message, /[`\n]/g)).toBe(occurrences(plain, /[`\n]/g));
        expect(occurrences(message.replace(/`+[^`]*`+/g, ''), /[*~]/g)).toBe(2);
      }),
    );
  });

  it('leaves a JSONPath command able to run', () => {
    const command = `kubectl get widget a_b -o jsonpath='{.status.conditions[?(@.type=="Ready")]}'`;
    expect(SLACK.command(command)).toBe(`\`\`\`${command}\`\`\``);
  });
});

describe('Markdown', () => {
  it('leaves no syntax or mention in text', () => {
    fc.assert(
      fc.property(hostileText, (text) => {
        const unescaped = MARKDOWN.text(text).replace(/\\./g, '');
        expect(unescaped).not.toMatch(/[`*_~[\]<>&\n]|@\w|:\/\//);
      }),
    );
  });

  it('fences code with more backticks than it holds', () => {
    expect(MARKDOWN.code('a `` b')).toBe('``` a `` b ```');
    expect(MARKDOWN.command('a\n```\nb')).toBe('````sh\na ``` b\n````');
  });
});

describe('the HTML file', () => {
  it('has the same elements and attributes, whatever the cluster says', () => {
    const skeleton = (text) => {
      const tags = writeHtmlFile(reportSaying(text), LINK).match(/<[^>]*>/g);
      return tags.map((tag) => tag.replace(/"[^"]*"/g, ''));
    };
    const plain = skeleton('x');
    fc.assert(fc.property(hostileText, (text) => void expect(skeleton(text)).toEqual(plain)));
  });

  it('has no script and names no address but its link', () => {
    const file = writeHtmlFile(testReport(), LINK);
    expect(file).not.toMatch(/<script|<link|<img|url\(|@import/);
    expect(file.match(/https?:[^"]*/g)).toEqual([LINK]);
  });

  it('counts the messages that it leaves out, even where it holds none', () => {
    const report = testReport();
    expect(writeHtmlFile(report, LINK)).not.toContain('leaves out');
    Object.assign(report.content, { activity: [], activityLeftOut: { cut: 5, restricted: 2 } });
    expect(writeHtmlFile(report, LINK)).toContain('This file leaves out 7 more messages.');
  });

  it('is named after its subject', () => {
    const name = fileNameOf(testReport({ name: 'system:a/b' }));
    expect(name).toBe('crosscheck-widget-shop-system-a-b-20250304T1100Z');
  });
});

it('previews the verdict and quotes no evidence', () => {
  expect(previewOf(testReport())).toEqual({
    title: 'Critical: Reports Ready, but its controller logs errors about it',
    description: 'Widget shop/orders in prod. Reports Ready=True. As of 2025-03-04 11:00:00 UTC',
  });
});

describe('the headline', () => {
  const mutedBy = { id: 'm', reason: 'known' };
  it.each([
    [{ findings: [] }, 'Ready: Reports ready, and nothing disagrees'],
    [
      { findings: [], unchecked: [{ what: 'logs', why: 'forbidden' }] },
      'Ready: Reports ready, and nothing that could be checked disagrees',
    ],
    [{ findings: [testFinding({ mutedBy })] }, 'Ready: Reports ready, and its findings are muted'],
    [
      { findings: [], reported: 'failed', claim: { text: 'Ready=False', reason: 'Quota' } },
      'Honest failure: Reports a failure: Ready=False (Quota)',
    ],
    [{ deletedAt: at(59) }, 'Deleted: Was deleted, and last reported Ready=True'],
    [
      { deletedAt: at(59), isUnwatched: true },
      'Not watched: Is no longer watched, and last reported Ready=True',
    ],
  ])('%#', (overrides, expected) => {
    const { label, sentence } = headlineOf(testContent(overrides).resource);
    expect(`${label}: ${sentence}`).toBe(expected);
  });

  it('folds a finding under its cause, and loses none whose cause is absent', () => {
    const lead = testFinding({ rule: 'missing-reference' });
    const secondary = testFinding({ causedBy: 'missing-reference' });
    const orphan = testFinding({ rule: 'flapping', causedBy: 'controller-down' });
    expect(foldFindings([secondary, orphan, lead])).toEqual([
      { lead, secondary: [secondary] },
      { lead: orphan, secondary: [] },
    ]);
  });
});

it('says what changed since a snapshot', () => {
  const { resource } = testContent();
  const labels = (now) => developmentsSince(resource, now).map(({ label }) => label);
  expect(labels(resource)).toEqual([]);
  expect(labels(undefined)).toEqual(['Gone']);
  expect(labels({ ...resource, findings: [], deletedAt: at(70) })).toEqual(['Deleted']);
  expect(labels({ ...resource, deletedAt: at(70), isUnwatched: true })).toEqual(['Not watched']);
  const later = { findings: [testFinding({ rule: 'flapping' })], claim: { text: 'Ready=False' } };
  expect(labels({ ...resource, ...later })).toEqual(['New', 'Closed', 'Status']);
});

it('knows a link that only works on this machine', () => {
  const local = ['localhost:4310', '127.0.0.1', '[::1]:1', 'app.localhost'];
  const hosts = [...local, '10.0.0.4', 'localhost.example.com', '127.example.com'];
  expect(hosts.filter((host) => isLocalLink(`http://${host}/r/1`))).toEqual(local);
});

describe.each([
  ['a message', (report) => writeMessage(SLACK, report, LINK)],
  ['the HTML file', (report) => writeHtmlFile(report, LINK)],
])('%s', (_, write) => {
  it('of a closed finding has that finding, with its evidence', () => {
    const report = testReport({ findings: [] });
    const evidence = [{ source: 'log', at: at(55), text: 'quota exceeded' }];
    const closed = testFinding({ closedAt: at(56), resolution: 'fixed', evidence });
    report.content.timeline.findings = [closed];
    const text = write({ ...report, view: { evidence: episodeKey(closed) } });
    expect(text).toMatch(/Closed finding[^]*logs errors[^]*quota exceeded/);
    expect(text).not.toMatch(/nothing[\w ]* disagrees/i);
  });

  it('of a pending resource gives no all-clear', () => {
    const pending = [
      { rule: 'stale-generation', summary: 'Is behind', since: at(59), dueAt: at(63) },
    ];
    const text = write(testReport({ findings: [], pending }));
    expect(text).toMatch(/Pending[^]*Is behind/);
    expect(text).not.toMatch(/nothing[\w ]* disagrees/i);
  });
});
