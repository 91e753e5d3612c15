import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, onTestFinished } from 'vitest';
import { startPostgres } from '@/e2e/lab/postgres';
import type { TestPostgres } from '@/e2e/lab/postgres';
import type { ResourceQuery } from '@/lib/api/queries';
import { findingKey } from '@/lib/model/verdict';
import type { Finding } from '@/lib/model/verdict';
import type { Batch, ResourceChange } from '@/server/engine/batch';
import { openStore } from '../open-store';
import { EVERYTHING } from '../scope';
import type { Grant, Scope } from '../scope';
import type { SourceWriter, Store, StoreLocation, Upload } from '../store';
import { NOW, sampleBatch } from './batches';

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'crosscheck-store-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function openForTest(location: StoreLocation): Promise<Store> {
  const store = await openStore(location);
  onTestFinished(() => store.close());
  return store;
}

/** A source whose key is its cluster's name. With `upload`, a capture. */
export async function writerFor(
  store: Store,
  key = 'prod',
  upload?: Upload,
): Promise<SourceWriter> {
  const writer = await store.openSource(
    { key, cluster: key, type: upload ? 'capture' : 'cluster' },
    upload,
  );
  if (!writer) throw new Error(`${key} already has a writer`);
  onTestFinished(() => writer.close());
  return writer;
}

/** Each grant is for all of the source `prod`, but for the fields given. */
export function scopeOf(user: string, ...grants: Partial<Grant>[]): Scope {
  const all = { source: 'prod', group: '*', kind: '*', namespace: '*' };
  return { everything: false, user, grants: grants.map((grant) => ({ ...all, ...grant })) };
}

/** An empty store with the source `prod`, made anew for each test. */
class StoreFixture {
  location!: StoreLocation;
  store!: Store;
  writer!: SourceWriter;

  readonly open = new Map<string, Finding[]>();

  /** As an engine would, it closes the findings that a new verdict lacks, or whose resource has gone. */
  commit(resources: ResourceChange[] = [], fields: Partial<Batch> = {}): Promise<void> {
    const changes = resources.map((change): ResourceChange => {
      const { id, verdict, goneAt, closed } = change;
      const before = this.open.get(id) ?? [];
      const findings = goneAt ? [] : (verdict?.findings ?? before);
      this.open.set(id, findings);
      const [at, resolution] = goneAt
        ? [goneAt, 'unobserved' as const]
        : [fields.at ?? NOW, 'fixed' as const];
      const ended = before
        .filter((finding) => !findings.map(findingKey).includes(findingKey(finding)))
        .map(({ rule, target }) => ({ rule, target, at, resolution }));
      return {
        ...change,
        verdict: verdict && { ...verdict, findings },
        closed: [...closed, ...ended],
      };
    });
    return this.writer.commit(sampleBatch(changes, fields));
  }

  /** The ids that a query lists. Throws if its total disagrees. */
  async ids(query: Partial<ResourceQuery> = {}, scope: Scope = EVERYTHING): Promise<string[]> {
    const { resources, total } = await this.store.resources(scope, {
      sort: 'worst',
      limit: 1000,
      ...query,
    });
    if (total !== resources.length) throw new Error(`${resources.length} listed, ${total} counted`);
    return resources.map(({ id }) => id);
  }
}

export function onBothDatabases(defineTests: (fixture: StoreFixture) => void): void {
  const define = (locate: () => Promise<StoreLocation>): void => {
    const fixture = new StoreFixture();
    beforeEach(async () => {
      fixture.open.clear();
      fixture.location = await locate();
      fixture.store = await openForTest(fixture.location);
      fixture.writer = await writerFor(fixture.store);
    });
    defineTests(fixture);
  };
  describe('on SQLite', () => define(async () => ({ dataDir: temporaryFolder() })));
  describe('on PostgreSQL', () => {
    let postgres: TestPostgres;
    beforeAll(async () => void (postgres = await startPostgres()));
    afterAll(() => postgres.stop());
    define(async () => ({ databaseUrl: await postgres.createDatabase() }));
  });
}
