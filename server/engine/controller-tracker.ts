import { isDeepStrictEqual } from 'node:util';
import { chooseController, likelyControllers } from '@/lib/controllers/choose-controller';
import type { Choice } from '@/lib/controllers/choose-controller';
import type { Workload } from '@/lib/controllers/workload';
import { isBuiltIn } from '@/lib/model/built-in';
import { earliest } from '@/lib/model/extremes';
import { kindName } from '@/lib/model/kube';
import type { GroupKind } from '@/lib/model/kube';
import type { Time } from '@/lib/model/time';
import type { KindProfile } from '@/lib/profiles/schema';
import type { ControllerView } from '@/lib/rules/dossier';
import type { ControllerChange } from './batch';
import { ControllerReporter } from './controller-report';
import { examine } from './controller-vitals';
import type { Examination } from './controller-vitals';
import { LeaseDoubts } from './lease-doubts';
import type { Speaker } from './log-book';
import { logAccessOf } from './log-access';
import type { LogAccess } from './log-access';
import { LogFollower } from './log-follower';
import { placeOf } from './platform';
import type { Impact } from './platform';
import { withFindings } from './resource';
import type { Resource } from './resource';
import type { World } from './world';

/** Who looks after one kind that has resources. */
export interface Stewardship {
  kind: GroupKind;
  override: KindProfile['controller'];
  statusManagers: Set<string>;
  /** Whether any of its resources has had a status. */
  reports: boolean;
  choice?: Choice;
  /** What the rules are told. */
  view?: ControllerView;
  logs: LogAccess;
}

const isSame = (speaker: Speaker, workload: Workload): boolean =>
  speaker.name === workload.name &&
  (speaker.namespace === '' || speaker.namespace === workload.namespace);

const isDown = (view: ControllerView | undefined): boolean => typeof view?.health === 'object';

/** Finds each kind's controller, and keeps up with how it is. */
export class ControllerTracker {
  /** When a Lease will have run out or a stall be over, with no observation to say so. */
  recheckAt: Time | undefined;
  private readonly stewardships = new Map<string, Stewardship>();
  private readonly reporter = new ControllerReporter();
  private readonly follower: LogFollower;
  private readonly doubts = new LeaseDoubts((demand) => this.world.want?.(demand));
  private readonly touchedKinds = new Set<GroupKind>();
  private impact: Impact;

  constructor(private readonly world: World) {
    this.follower = new LogFollower(world);
  }

  get isTouched(): boolean {
    return this.impact !== undefined;
  }

  get willChoose(): boolean {
    return this.impact === 'choice';
  }

  touch(impact: Impact): void {
    if (impact === 'choice' || this.impact === undefined) this.impact = impact;
  }

  of(controllerKind: string): Stewardship | undefined {
    return this.stewardships.get(controllerKind);
  }

  noteResource({ controllerKind, entry, profile, state }: Resource): void {
    let stewardship = this.stewardships.get(controllerKind);
    if (!stewardship) {
      const [owner] = isBuiltIn(entry.key) ? entry.owners : [];
      const { group, kind } = owner ?? entry.key;
      const override =
        profile.controller ?? this.world.settings.profiles.forKind({ group, kind }).controller;
      const logs = { covered: false };
      stewardship = {
        kind: { group, kind },
        override,
        statusManagers: new Set(),
        reports: false,
        logs,
      };
      this.stewardships.set(controllerKind, stewardship);
      this.touch('choice');
    }
    if (state.facts.status.hasStatus && !stewardship.reports) {
      stewardship.reports = true;
      this.touch('health');
    }
    for (const { manager, status } of state.facts.writes) {
      if (!status || isBuiltIn(entry.key) || stewardship.statusManagers.has(manager)) continue;
      stewardship.statusManagers.add(manager);
      this.touch('choice');
    }
  }

  isController(speaker: Speaker): boolean {
    const chosen = [...this.stewardships.values()].flatMap(({ choice }) => choice?.workloads ?? []);
    return chosen.some((workload) => isSame(speaker, workload));
  }

  /** Whether what this log says about a resource of that kind is its controller speaking. */
  maySpeak(speaker: Speaker, controllerKind: string): boolean {
    const choice = this.stewardships.get(controllerKind)?.choice;
    if (choice?.workloads.some((workload) => isSame(speaker, workload))) return true;
    return !this.world.isLive && (!choice?.isExclusive || speaker.namespace === '');
  }

  /** `mayFollow` is false until the resources that the logs speak of have been listed. */
  refresh(mayFollow: boolean): void {
    const { agenda, table, now } = this.world;
    if (!this.impact && (this.recheckAt ?? Infinity) > now()) return;
    if (this.willChoose) this.chooseAll();
    this.impact = undefined;

    const stewardships = [...this.stewardships.values()];
    const examinations = this.examineAll(stewardships);
    this.recheckAt = earliest([...examinations.values()].map(({ recheckAt }) => recheckAt));
    this.doubts.resolve(examinations.values());
    this.follower.update(stewardships, mayFollow);

    for (const stewardship of stewardships) {
      const own = (stewardship.choice?.workloads ?? []).flatMap(
        (workload) => examinations.get(placeOf(workload)) ?? [],
      );
      // Of several with an equal claim, the controller is down only if they all are.
      const view = (own.find((examined) => !isDown(examined.view)) ?? own[0])?.view;
      const logs = logAccessOf(this.world, stewardship, own);
      if (isDeepStrictEqual([view, logs], [stewardship.view, stewardship.logs])) continue;
      const bearsOnAll =
        logs.why !== stewardship.logs.why || isDown(view) || isDown(stewardship.view);
      Object.assign(stewardship, { view, logs });
      this.touchedKinds.add(stewardship.kind);
      const resources = table.byControllerKind.get(kindName(stewardship.kind));
      agenda.touchAll(bearsOnAll ? resources : withFindings(resources));
    }
    this.reporter.noteAll([...examinations.values()], now());
  }

  takeChanges(): ControllerChange[] {
    return this.reporter.take();
  }

  takeTouchedKinds(): GroupKind[] {
    const kinds = [...this.touchedKinds];
    this.touchedKinds.clear();
    return kinds;
  }

  private examineAll(stewardships: Stewardship[]): Map<string, Examination> {
    const chosen = stewardships.flatMap(({ choice }) => choice?.workloads ?? []);
    const distinct = new Map(chosen.map((workload) => [placeOf(workload), workload]));
    return new Map(
      [...distinct].map(([place, workload]) => [place, examine(this.world, workload)]),
    );
  }

  private chooseAll(): void {
    const { platform, logBook, catalogue } = this.world;
    const speakers = logBook.all();
    const known = platform.candidates();
    const onlyLogs = speakers
      .filter(
        (speaker) =>
          speaker.streams.size > 0 && !known.some((workload) => isSame(speaker, workload)),
      )
      .map(({ namespace, name }) => ({
        type: 'Log',
        namespace,
        name,
        labels: {},
        serviceAccount: '',
        programs: [],
      }));
    const candidates = [...known, ...onlyLogs];
    const likely = platform.isSmall
      ? candidates
      : likelyControllers(candidates, platform.writingAccounts());
    const leases = platform.allLeases();

    for (const [name, stewardship] of this.stewardships) {
      const { kind, override, statusManagers } = stewardship;
      const plural = catalogue.pluralOf(kind);
      const choice = chooseController(override ? candidates : likely, {
        ...kind,
        plural,
        override,
        statusManagers,
        leases,
        crdLabels: catalogue.get(kind)?.labels,
        rights: platform.rightsOver(kind.group, plural),
        refusals: new Map(speakers.map((speaker) => [speaker.name, speaker.stall?.text])),
        speakers: new Set(
          speakers.filter(({ kinds }) => kinds.has(name)).map((speaker) => speaker.name),
        ),
      });
      this.touchedKinds.add(kind);
      // A controller that was removed is still the one that is missing.
      stewardship.choice = choice ?? stewardship.choice;
    }
  }
}
