import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DAY } from '@/lib/model/time';
import { EVERYTHING } from '../scope';
import {
  NOW,
  sampleActivity,
  sampleBatch,
  sampleBody,
  sampleFinding,
  sampleKey,
  sampleResource,
  sampleRevision,
  sampleSpan,
  sampleUpdate,
  sampleVerdict,
} from '../testing/batches';
import { onBothDatabases, writerFor } from '../testing/on-both-databases';

const OLD = NOW - 20 * DAY;
const DEFAULTS = { maxAge: 14 * DAY, maxBytes: 2 ** 30 };

function oldResource(name, fields = {}) {
  const revisions = [0, 1, 2].map((n) =>
    sampleRevision(sampleBody(sampleKey(name), { spec: { n } }), OLD + n),
  );
  const spans = [sampleSpan(1, { from: OLD, to: OLD + 1 }), sampleSpan(2, { from: OLD + 1 })];
  const activity = [sampleActivity('line', { firstAt: OLD, lastAt: OLD })];
  return sampleResource(name, { revisions, spans, activity, ...fields });
}

onBothDatabases((t) => {
  test('a collector leaves the history of another’s cluster, until that is abandoned', async () => {
    const other = await writerFor(t.store, 'other');
    await other.commit(sampleBatch([oldResource('theirs')]));
    await t.commit([oldResource('ours')]);
    const linesOf = async (id) => (await t.store.activity(EVERYTHING, id, { limit: 9 })).total;
    await t.store.prune(DEFAULTS, ['prod']);
    expect([await linesOf('ours'), await linesOf('theirs')]).toEqual([0, 1]);

    vi.setSystemTime(Date.now() + 2 * DAY);
    onTestFinished(() => vi.useRealTimers());
    await t.store.prune(DEFAULTS, ['prod']);
    expect(await linesOf('theirs')).toBe(0);
  });

  test('age drops old history, but no snapshot, open span, open finding’s evidence or upload', async () => {
    const evidence = [{ source: 'log', at: OLD, text: 'refused' }];
    const verdict = sampleVerdict({ findings: [sampleFinding({ since: OLD, evidence })] });
    await t.commit(
      ['open', 'fixed', 'gone'].map((name) => oldResource(name, { verdict })),
      { at: OLD },
    );
    const { id } = await t.store.freeze(EVERYTHING, {
      subject: { type: 'resource', id: 'gone' },
      note: '',
      view: '',
    });
    await t.commit(
      [
        sampleUpdate('gone', { goneAt: OLD + 5 }),
        sampleUpdate('fixed', { verdict: sampleVerdict() }),
      ],
      { at: OLD + 5 },
    );
    await t.commit();
    const upload = await writerFor(t.store, 'dump', { owner: null, bytes: 1 });
    await upload.commit(sampleBatch([oldResource('uploaded')], { at: OLD }));
    await upload.commit(sampleBatch());
    await t.store.prune(DEFAULTS);

    const kept = async (name) => {
      const { conditions, revisions, findings } = await t.store.timeline(EVERYTHING, name, {});
      const { total } = await t.store.activity(EVERYTHING, name, { limit: 9 });
      return {
        spans: conditions[0].spans.length,
        revisions: revisions.length,
        findings: findings.length,
        lines: total,
      };
    };
    expect(await t.ids({ deleted: true, labels: '!absent' })).toEqual([
      'open',
      'fixed',
      'uploaded',
    ]);
    expect(await t.ids({ deleted: true })).toHaveLength(3);
    expect(await kept('open')).toEqual({ spans: 1, revisions: 1, findings: 1, lines: 1 });
    expect(await kept('fixed')).toEqual({ spans: 1, revisions: 1, findings: 0, lines: 0 });
    expect(await kept('uploaded')).toEqual({ spans: 2, revisions: 3, findings: 0, lines: 1 });
    expect((await t.store.objectAt(EVERYTHING, 'open', {})).object.spec).toEqual({ n: 2 });
    expect(
      (await t.store.snapshot(EVERYTHING, id)).frozen[0].resource.findings[0].evidence,
    ).toHaveLength(1);
  });

  /** Each line takes about 4 KB, and they go back twelve days. */
  const linesOf = (count, level = 'error') =>
    Array.from({ length: count }, (_, i) => {
      const at = NOW - Math.round((i * 12 * DAY) / count);
      const text = randomBytes(2000).toString('hex');
      return sampleActivity(`${level}${i}`, { level, text, firstAt: at, lastAt: at });
    });
  const remaining = async (id) =>
    (await t.store.activity(EVERYTHING, id, { limit: 5000 })).activity;
  const trimmedBefore = async (id) => (await t.store.timeline(EVERYTHING, id, {})).trimmedBefore;

  test('one resource’s history is bounded, keeps its errors and edits, and says that it was cut', async () => {
    const activity = [...linesOf(4200, 'info'), ...linesOf(10)];
    const revisions = [0, 1].map((n) =>
      sampleRevision(sampleBody(sampleKey('a'), { spec: { n } }), NOW - DAY),
    );
    await t.commit([sampleResource('a', { activity, revisions })]);
    expect(await t.store.prune(DEFAULTS)).toBe(DEFAULTS.maxAge);
    const left = await remaining('a');
    expect(left.length).toBeLessThan(1100);
    expect(left.filter(({ level }) => level === 'error')).toHaveLength(10);
    expect((await t.store.timeline(EVERYTHING, 'a', {})).revisions).toHaveLength(2);
    const oldestInfo = left.findLast(({ level }) => level === 'info');
    expect(Date.parse(await trimmedBefore('a'))).toBeLessThan(Date.parse(oldestInfo.lastAt));
  });

  test('size cuts the largest consumer first, and leaves the others their history', async () => {
    const revisions = Array.from({ length: 40 }, (_, n) => {
      const spec = { blob: randomBytes(50_000).toString('hex') };
      return sampleRevision(sampleBody(sampleKey('noisy'), { spec }), NOW + n);
    });
    await t.commit([
      sampleResource('noisy', { revisions }),
      sampleResource('quiet', { activity: linesOf(20) }),
    ]);
    expect(await t.store.prune({ ...DEFAULTS, maxBytes: 3 * 2 ** 20 })).toBe(DEFAULTS.maxAge);
    expect(await remaining('quiet')).toHaveLength(20);
    expect(await trimmedBefore('quiet')).toBeUndefined();
    const [earliest] = (await t.store.timeline(EVERYTHING, 'noisy', {})).revisions;
    expect(earliest.number).toBeGreaterThan(1);
    const { object } = await t.store.objectAt(EVERYTHING, 'noisy', { revision: earliest.number });
    expect(object).toEqual(revisions[earliest.number - 1].body);
  });

  const ordinary = (prefix) =>
    Array.from({ length: 30 }, (_, i) =>
      sampleResource(`${prefix}${i}`, { activity: linesOf(40) }),
    );

  test('where no resource stands out, size drops the oldest history, and shrinks the file', async () => {
    await t.commit(ordinary('a'));
    const maxBytes = 4 * 2 ** 20;
    expect(await t.store.prune({ ...DEFAULTS, maxBytes })).toBeLessThan(DEFAULTS.maxAge);
    const left = await remaining('a0');
    expect(left.length).toBeGreaterThan(5);
    expect(left.length * 30 * 4000).toBeLessThan(maxBytes);
    expect(left.at(-1).key).toBe(`error${left.length - 1}`);
    if (!('dataDir' in t.location)) return;
    const sizes = ['db', 'db-wal'].map(
      (end) => statSync(join(t.location.dataDir, `crosscheck.${end}`)).size,
    );
    expect(sizes[0] + sizes[1]).toBeLessThanOrEqual(maxBytes);
  });

  test('snapshots do not shorten history', async () => {
    await t.commit([sampleResource('a', { activity: linesOf(50) })]);
    const request = { subject: { type: 'resource', id: 'a' }, note: '', view: '' };
    for (let count = 0; count < 20; count++) await t.store.freeze(EVERYTHING, request);
    expect(await t.store.prune({ ...DEFAULTS, maxBytes: 2 * 2 ** 20 })).toBe(DEFAULTS.maxAge);
  });

  test('in a shared database, a collector’s limit is for its own clusters', async () => {
    await (await writerFor(t.store, 'other')).commit(sampleBatch(ordinary('theirs')));
    await t.commit([sampleResource('ours', { activity: linesOf(40) })]);
    const limits = { ...DEFAULTS, maxBytes: 2 ** 20 };
    expect(await t.store.prune(limits, ['prod'])).toBe(DEFAULTS.maxAge);
    expect(await remaining('ours')).toHaveLength(40);
    expect(await t.store.prune(limits, ['other'])).toBeLessThan(DEFAULTS.maxAge);
  });
});
