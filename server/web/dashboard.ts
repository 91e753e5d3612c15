import type { Session } from '@/lib/api/overview';
import manifest from '@/package.json';
import { gate } from '@/server/auth/gate';
import { SignIn } from '@/server/auth/sign-in';
import type { Store } from '@/server/store/store';
import type { UploadPlan } from '@/server/uploads/messages';
import { Uploads } from '@/server/uploads/uploads';
import { messageOf } from '@/server/common/user-error';
import { withFrequentReads } from './api/frequent-reads';
import { ChangeStream } from './change-stream';
import { loadPages } from './load-pages';
import { provideRuntime } from './runtime';
import type { Service } from './service';
import { SourceHealth } from './source-health';

/** The pages and the API, over one store. */
export class Dashboard {
  readonly health: SourceHealth;
  private readonly signIn?: SignIn;

  constructor(
    private readonly service: Service,
    store: Store,
    { mode, notice }: Pick<Session, 'mode' | 'notice'>,
    uploadPlan: UploadPlan,
  ) {
    const { basePath, flags, auth, log, reportError } = service;
    this.signIn = auth && new SignIn(auth, store, flags.publicUrl, log);
    const warn = (error: unknown): void =>
      log.warn(`the database cannot be read: ${messageOf(error)}`);
    const stream = new ChangeStream(store, warn);
    this.health = new SourceHealth(store, () => stream.announce('sources'), warn);
    service.onStop(() => {
      this.health.close();
      stream.close();
    });
    const uploads = new Uploads(store, uploadPlan);
    service.onStop(() => uploads.close());
    provideRuntime({
      store,
      uploads,
      session: { version: manifest.version, mode, notice, publicUrl: flags.publicUrl ?? null },
      signIn: this.signIn,
      basePath,
      sources: (scope) => this.health.sources(scope),
      openStream: (scope, after) => stream.open(scope, after),
      reportError,
      logAction: (entry) => log.info(entry, `${entry.user}: ${entry.action}`),
    });
  }

  async load(): Promise<void> {
    const { server, basePath, flags } = this.service;
    const pages = withFrequentReads(
      basePath,
      await loadPages(server, basePath, flags.dev ?? false),
    );
    this.service.servePages(this.signIn ? gate(this.signIn, basePath, pages) : pages);
  }
}
