import type { Session } from '@/lib/api/overview';
import manifest from '@/package.json';
import { SignIn } from '@/server/auth/sign-in';
import { messageOf } from '@/server/common/user-error';
import type { Store } from '@/server/store/store';
import type { UploadPlan } from '@/server/uploads/messages';
import { Uploads } from '@/server/uploads/uploads';
import { ChangeStream } from './change-stream';
import { loadPages } from './load-pages';
import { provideRuntime } from './runtime';
import type { Service } from './service';
import { SourceHealth } from './source-health';

/** The pages and the API, over one store. */
export class Dashboard {
  readonly health: SourceHealth;

  constructor(
    private readonly service: Service,
    store: Store,
    about: Pick<Session, 'mode' | 'notice' | 'links'>,
    uploadPlan: UploadPlan,
  ) {
    const { basePath, flags, auth, log, reportError } = service;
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
      session: { version: manifest.version, ...about, publicUrl: flags.publicUrl ?? null },
      signIn: auth && new SignIn(auth, store, flags.publicUrl, log),
      basePath,
      health: this.health,
      stream,
      reportError,
      logAction: (entry) => log.info(entry, `${entry.user}: ${entry.action}`),
    });
  }

  async load(): Promise<void> {
    const { server, basePath, flags } = this.service;
    this.service.servePages(await loadPages(server, basePath, flags.dev ?? false));
  }
}
