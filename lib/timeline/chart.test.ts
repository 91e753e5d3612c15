import { afterEach, describe, expect, it, vi } from 'vitest';
import {
  at,
  minute,
  testActivity,
  testContent,
  testFinding,
  testSpan,
} from '@/lib/share/test-content';
import { groupActivity, wordingsOf } from './activity-groups';
import { buildChart } from './chart';
import { rangeText, shortMoment } from './clock';
import { defaultRange } from './default-range';
import { lacksStartOf, withEarlier } from './earlier';
import { holdsEvidence, keyedEvidence } from './evidence-key';
import { gistOf } from './gist';
import { layOutScene } from './scene';
import { diffYaml, toYaml } from './yaml-diff';

const chartOf = (changes = {}) => buildChart({ ...testContent().timeline, ...changes }, [], 'shop');
const reported = (...spans) => [{ kind: 'reported', type: 'reported', spans }];

describe('the scene', () => {
  it('shades the disagreement, and hatches gaps and the time before first sight', () => {
    const chart = chartOf({ gaps: [{ from: at(40), to: null, why: 'connection lost' }] });
    const range = { from: minute(0), to: minute(80) };
    const scene = layOutScene(chart, { range, pixels: 800, zone: 'utc', now: minute(60) });
    expect(scene.disagreements).toEqual([{ left: 0.375, width: 0.375 }]);
    expect(scene.unobserved).toEqual([
      { left: 0, width: 0.125 },
      { left: 0.5, width: 0.25 },
    ]);
  });

  it('writes the words of a finding that has only just begun before its bar', () => {
    const viewport = {
      range: { from: minute(0), to: minute(80) },
      pixels: 800,
      zone: 'utc',
      now: minute(60),
    };
    const rowSince = (since) => {
      const chart = chartOf({ findings: [testFinding({ since, summary: 'Lies' })] });
      return layOutScene(chart, viewport).rows.find(({ lane }) => lane.kind === 'finding');
    };
    expect(rowSince(at(60))).toMatchObject({
      bars: [{ left: 0.75, text: '' }],
      caption: { left: 0, width: 0.75, text: 'Lies' },
    });
    expect(rowSince(at(30)).bars).toMatchObject([{ text: 'Lies' }]);
    expect(rowSince(at(30)).caption).toBeUndefined();
  });

  it('untangles spans whose timestamps overlap or run backwards', () => {
    const chart = chartOf({
      lanes: reported(testSpan(20, 5), testSpan(0, 30), testSpan(25, null)),
    });
    expect(chart.lanes[0].stretches.map(({ from, to }) => [from, to])).toEqual([
      [minute(0), minute(20)],
      [minute(20), minute(20)],
      [minute(25), Infinity],
    ]);
  });
});

describe('the default range', () => {
  const inMinutes = (chart, end) => {
    const { from, to } = defaultRange(chart, minute(end));
    return [from, to].map((time) => Math.round((time - minute(0)) / 60_000));
  };

  it('shows an open finding with what led to it, not a year of calm', () => {
    expect(inMinutes(chartOf({ lanes: reported(testSpan(-500_000, null)) }), 60)).toEqual([20, 61]);
  });

  it('leaves no room for a time before the resource existed', () => {
    expect(inMinutes(chartOf({ lanes: reported(testSpan(30, null)) }), 60)).toEqual([29, 61]);
  });

  it('shows what came before a finding that was there at first sight', () => {
    const findings = [testFinding({ since: at(60) })];
    expect(inMinutes(chartOf({ findings, observedFrom: at(60) }), 60)).toEqual([-1, 61]);
  });

  it('shows an honest failure', () => {
    const lanes = reported(testSpan(-900, 50), testSpan(50, null, { tone: 'bad' }));
    expect(inMinutes(chartOf({ lanes, findings: [] }), 60)).toEqual([47, 60]);
  });

  it('stays near an incident that ended hours ago', () => {
    const findings = [testFinding({ closedAt: at(40) })];
    expect(inMinutes(chartOf({ findings }), 600)).toEqual([20, 61]);
  });

  it('is filled by a resource that is a minute old', () => {
    const chart = chartOf({
      lanes: reported(testSpan(59, null)),
      conditions: [],
      revisions: [],
      findings: [],
    });
    expect(inMinutes(chart, 60)).toEqual([59, 60]);
  });

  it('shows the whole life of a young, healthy resource', () => {
    expect(inMinutes(chartOf({ findings: [] }), 60)).toEqual([-1, 61]);
  });
});

describe('log lines and events', () => {
  const range = { from: minute(0), to: minute(60) };
  const activity = [
    testActivity({ firstAt: at(1), lastAt: at(2), count: 3 }),
    testActivity({ firstAt: at(9), lastAt: at(9), count: 1, text: 'connection refused again' }),
    testActivity({ firstAt: at(70), lastAt: at(71) }),
    testActivity({ source: 'event', reason: 'BackOff', firstAt: at(5), lastAt: at(5), count: 1 }),
  ];

  it('collapses the repeats within the range, newest first', () => {
    expect(groupActivity(activity, range)).toMatchObject([
      { count: 4, from: minute(1), to: minute(9), latest: { text: 'connection refused again' } },
      { count: 1, latest: { source: 'event' } },
    ]);
  });

  it('gives the message and the error of a structured line', () => {
    const text = '{"level":"error","msg":"Reconciler error","name":"a","error":"timed out"}';
    expect(gistOf(testActivity({ text }))).toBe('Reconciler error: timed out');
  });

  it('says that a structured line stands for others too', () => {
    const text = '[and similar lines, merged] {"level":"info","msg":"Synced","took":7}';
    expect(gistOf(testActivity({ text }))).toBe('[and similar lines, merged] Synced took=7');
  });

  it('gives the fields of a structured line, apart from those that every line has', () => {
    const lines = [
      '{"level":"info","ts":1,"msg":"updateStatus","Pool":{"name":"a"},"reconcileID":"x","phase":"Scaling up","ready":2}',
      'time="2025-03-04T12:00:00Z" level=info msg=updateStatus name=a phase="Scaling up" ready=2',
      'I0304 12:00:00.000000       1 pool.go:12] "updateStatus" phase="Scaling up" ready=2',
    ];
    for (const text of lines) {
      expect(gistOf(testActivity({ text }))).toBe('updateStatus phase="Scaling up" ready=2');
    }
  });

  const once = (time, fields) =>
    testActivity({ firstAt: at(time), lastAt: at(time), count: 1, ...fields });

  it('keeps Events with one reason and different messages apart', () => {
    const event = (time, text) => once(time, { source: 'event', reason: 'Failed', text });
    const groups = groupActivity([event(1, 'no quota'), event(2, 'no such host')], range);
    expect(groups.map(({ latest, count }) => [latest.text, count])).toEqual([
      ['no such host', 1],
      ['no quota', 1],
    ]);
  });

  it('tells lines with one fingerprint by the one at the cursor, and finds each', () => {
    const lines = [once(3, { text: 'answered 503' }), once(1, { text: 'answered 401' })];
    const told = (search, cursor) => groupActivity(lines, range, search, cursor)[0].latest.text;
    const cursors = [minute(0), minute(1), minute(2), minute(3), undefined];
    expect(cursors.map((cursor) => told('', cursor).slice(-3))).toEqual([
      '401',
      '401',
      '401',
      '503',
      '503',
    ]);
    expect([told('401'), told('503', minute(1))]).toEqual(['answered 401', 'answered 503']);
    expect(wordingsOf(groupActivity(lines, range)[0])).toMatchObject([
      { text: 'answered 503', to: minute(3) },
      { text: 'answered 401', to: minute(1) },
    ]);
  });

  it('searches reasons too, whatever the case', () => {
    expect(groupActivity(activity, range, ' backoff')).toHaveLength(1);
  });
});

it('finds selected evidence after its finding closed, but not in a later episode', () => {
  const [{ key }] = keyedEvidence(testFinding());
  expect(holdsEvidence(testFinding({ closedAt: at(70), evidence: [] }), key)).toBe(true);
  expect(holdsEvidence(testFinding({ since: at(90) }), key)).toBe(false);
});

it('keys evidence by what it says, wherever it stands and however its numbers move', () => {
  const keysOf = (...texts) => {
    const evidence = texts.map((text) => ({ source: 'log', at: at(55), text }));
    return keyedEvidence(testFinding({ evidence })).map(({ key }) => key);
  };
  const [refused, denied] = keysOf('refused, id=3f9a', 'access denied');
  expect(keysOf('access denied', 'timed out', 'refused, id=77c0')).toEqual([
    denied,
    expect.not.stringMatching(`${refused}|${denied}`),
    refused,
  ]);
  expect(new Set(keysOf('node 1 is down', 'node 2 is down')).size).toBe(2);
});

it('joins an older part of a long history to the latest, with nothing twice', () => {
  const part = (numbers, ...spans) => {
    const revisions = numbers.map((number) => ({ number, at: at(number) }));
    return { ...testContent().timeline, revisions, lanes: reported(...spans) };
  };
  const latest = part([3, 4], testSpan(3, 4), testSpan(4, null));
  const whole = withEarlier(latest, part([1, 3], testSpan(1, 3), testSpan(3, null)));
  expect(whole).toEqual(part([1, 3, 4], testSpan(1, 3), testSpan(3, 4), testSpan(4, null)));
  const range = { from: minute(0), to: minute(9) };
  expect([lacksStartOf(range, latest), lacksStartOf(range, whole)]).toEqual([true, false]);
});

it('knows a flapping lane that was cut short from one that is new', () => {
  const range = { from: minute(0), to: minute(60) };
  const lacksStart = (length) => {
    const spans = Array.from({ length }, (_, index) => testSpan(20 + index, 21 + index));
    return lacksStartOf(range, { ...testContent().timeline, lanes: reported(...spans) });
  };
  expect([lacksStart(2000), lacksStart(3)]).toEqual([true, false]);
});

describe('the clock', () => {
  afterEach(() => vi.unstubAllEnvs());

  it('names the day only where it differs', () => {
    vi.stubEnv('TZ', 'America/St_Johns');
    const range = { from: minute(-420), to: minute(0) };
    expect(rangeText(range, 'local')).toBe('2025-03-03 23:30:00 – 2025-03-04 06:30:00');
    expect(rangeText(range, 'utc')).toBe('2025-03-04 03:00:00 – 10:00:00 UTC');
    expect(shortMoment(minute(-420), 'utc', minute(0))).toBe('03:00:00');
    expect(shortMoment(minute(-420), 'local', minute(0))).toBe('2025-03-03 23:30:00');
  });
});

describe('the diff', () => {
  it('shows a removed field under the keys that enclose it', () => {
    const stack = { a: 1, b: 2, c: 3, d: 4 };
    const before = toYaml({ spec: { stack: { ...stack, suspend: true } } });
    const [hunk, ...others] = diffYaml(before, toYaml({ spec: { stack } }));
    expect(others).toEqual([]);
    expect(hunk.path).toBe('spec.stack');
    expect(hunk.lines.filter(({ change }) => change !== 'same')).toEqual([
      { change: 'removed', text: '    suspend: true' },
    ]);
  });

  it('leaves out managed fields', () => {
    expect(toYaml({ metadata: { name: 'a', managedFields: [{}] } })).toBe('metadata:\n  name: a\n');
  });
});
