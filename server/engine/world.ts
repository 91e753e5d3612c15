import type { Demand } from '@/lib/model/observation';
import type { Time } from '@/lib/model/time';
import type { SourceIdentity } from '@/server/sources/source';
import { Agenda } from './agenda';
import type { RecalledResource } from './batch';
import { Claims } from './claims';
import { ControllerTracker } from './controller-tracker';
import { Coverage } from './coverage';
import { EventIndex } from './event-index';
import { KindCatalogue } from './kind-catalogue';
import { LogBook } from './log-book';
import { LogRouter } from './log-router';
import { Lookups } from './lookups';
import { ObjectIndex } from './object-index';
import { Platform } from './platform';
import type { Resource } from './resource';
import { ResourceTable } from './resource-table';
import type { EngineSettings } from './settings';
import { Siblings } from './siblings';

export interface EngineOptions {
  identity: SourceIdentity;
  now: () => Time;
  settings: EngineSettings;
  /** Absent for a capture, which can be asked for nothing more. */
  want?: (demand: Demand) => void;
  recalled?: RecalledResource[];
  /** Evidence from after this is ignored. */
  horizon?: Time;
  /** False leaves revisions, spans and activity out of the batches. */
  keepsHistory?: boolean;
}

/** Everything that one engine knows of its source. */
export class World {
  readonly identity: SourceIdentity;
  readonly now: () => Time;
  readonly settings: EngineSettings;
  readonly want: ((demand: Demand) => void) | undefined;
  readonly horizon: Time | undefined;
  readonly isLive: boolean;
  readonly keepsHistory: boolean;

  readonly agenda = new Agenda<Resource>();
  readonly catalogue = new KindCatalogue();
  readonly index = new ObjectIndex();
  readonly events = new EventIndex();
  readonly siblings = new Siblings();
  readonly claims = new Claims();
  readonly platform = new Platform();
  readonly logBook = new LogBook(this.platform);
  readonly logs = new LogRouter(this);
  readonly controllers = new ControllerTracker(this);
  readonly coverage: Coverage;
  readonly lookups: Lookups;
  readonly table: ResourceTable;

  constructor({
    identity,
    now,
    settings,
    want,
    horizon,
    recalled = [],
    keepsHistory = true,
  }: EngineOptions) {
    this.identity = identity;
    this.now = now;
    this.settings = settings;
    this.want = want;
    this.horizon = horizon;
    this.isLive = want !== undefined;
    this.keepsHistory = keepsHistory;
    this.coverage = new Coverage(want);
    this.lookups = new Lookups(this.index, this.coverage, this.catalogue, want);
    this.table = new ResourceTable({
      source: identity.key,
      isLive: this.isLive,
      keepsHistory,
      recalled,
    });
  }
}
