// Gathers the candidates for a kind's controller from the indexes, and says what must be watched for that.
import { chooseController, searchTermsFor } from '@/lib/controllers/choose-controller';
import type { Candidate, KindClues } from '@/lib/controllers/choose-controller';
import { FITS } from '@/lib/controllers/rbac';
import { accountOf, namespacedName } from '@/lib/controllers/workload';
import type { Workload } from '@/lib/controllers/workload';
import { kindName } from '@/lib/model/kube';
import type { GroupKind } from '@/lib/model/kube';
import type { Time } from '@/lib/model/time';
import { LEASE, POD, RBAC_KINDS, WORKLOAD_KINDS } from '../built-in-kinds';
import type { LogSource } from '../logs/log-source';
import type { Logs } from '../logs/logs';
import type { Objects } from '../objects/objects';
import type { Watch } from '../wanted-watches';
import type { KindController } from './kind-controller';
import { WHOLE_CLUSTER } from './workload-index';
import type { WorkloadIndex } from './workload-index';

interface Indexes {
  now: () => Time;
  objects: Pick<Objects, 'kinds' | 'watches'>;
  workloads: WorkloadIndex;
  logs: Pick<Logs, 'sources' | 'bySubject'>;
}

const everywhere = (kind: GroupKind): Watch => ({ ...kind, namespace: '' });
/** The term of the kinds for which no controller has been found. */
export const NOT_FOUND = 'not found';
const SEARCHED_KINDS = [...WORKLOAD_KINDS, ...RBAC_KINDS];

const asWorkload = ({ namespace, name }: LogSource): Workload => {
  return { type: 'Log', namespace, name, labels: {}, serviceAccount: '', programs: [] };
};

/** Sets the kind's choice, and returns the terms under which a change could alter it. */
export function findController(
  controller: KindController,
  { workloads, objects, logs, now }: Indexes,
): string[] {
  const { kind, override, statusManagers, fits, choice: before } = controller;
  const plural = objects.kinds.pluralOf(kind);
  for (const [account, fit] of workloads.fitsFor(kind.group, plural)) {
    if (FITS.indexOf(fit) > FITS.indexOf(fits.get(account) ?? 'none')) fits.set(account, fit);
  }
  const permittedAccounts = [...fits.values()].filter((fit) => fit !== 'object').length;
  const crdLabels = objects.kinds.get(kind)?.labels;
  const clues: KindClues = {
    ...kind,
    plural,
    override,
    statusManagers,
    crdLabels,
    permittedAccounts,
  };
  const subjects = [kindName(kind), `${plural}.${kind.group}`, kind.kind, kind.group];
  const terms = [
    ...searchTermsFor(clues),
    ...[...fits.keys()].map((account) => `account ${account}`),
  ];
  const speaking = subjects.flatMap((subject) => [...logs.bySubject.get(subject)]);
  const found = new Set([
    ...terms.flatMap((term) => [...workloads.find(term)]),
    ...[...new Set(speaking)].flatMap((source) => workloads.get(source.id) ?? asWorkload(source)),
  ]);
  const candidates = [...found].map((workload): Candidate => ({
    workload,
    fit: fits.get(accountOf(workload)) ?? 'none',
    hasKnownRoles: workloads.mayWrite(accountOf(workload), kind.group, plural) === false,
    log: logs.sources.get(namespacedName(workload))?.signFor(kind, plural),
    leases: workloads.leasesOf(workload).map(({ name }) => name),
    isAlone: workloads.hasOneController,
  }));
  const choice = chooseController(candidates, clues);

  // A controller that was deleted is still the one that is missing, until as good a one is found.
  const [former] = before?.workloads ?? [];
  const wasDeleted =
    former &&
    !['Log', 'Pod'].includes(former.type) &&
    workloads.get(namespacedName(former))?.type !== former.type;
  const isReplaced =
    choice &&
    (choice.basis === 'declared' || before?.basis !== 'declared') &&
    choice.workloads[0]?.type !== 'Pod';
  controller.choice =
    before && former && wasDeleted && !isReplaced
      ? { ...before, workloads: [{ removedAt: now(), ...former }] }
      : choice;

  const watched = [...found, ...(controller.choice?.workloads ?? [])];
  return [
    ...terms,
    ...[WHOLE_CLUSTER, `group ${kind.group}`, `kind ${kindName(kind)}`],
    ...(controller.choice?.workloads.map(({ namespace }) => `namespace ${namespace}`) ?? [
      NOT_FOUND,
    ]),
    ...subjects.map((subject) => `log ${subject}`),
    ...watched.flatMap((one) => [
      `workload ${namespacedName(one)}`,
      `lease ${one.name}`,
      `account ${accountOf(one)}`,
    ]),
  ];
}

/** Pods are the bulk of a cluster, so they are watched only where a controller is, or may be. */
export function watchesFor(
  { kind, choice, fits, override, reports }: KindController,
  { objects: { watches, kinds }, workloads }: Indexes,
): Watch[] {
  const searched = SEARCHED_KINDS.map(everywhere);
  if (SEARCHED_KINDS.some((one) => (watches.overall(one)?.state ?? 'pending') === 'pending'))
    return searched;

  const homes = (choice?.workloads ?? []).filter(({ type }) => type !== 'Log');
  const own = homes.flatMap(({ namespace }) => [POD, LEASE].map((one) => ({ ...one, namespace })));
  if (choice?.basis === 'declared') return [...searched, ...own];
  // A controller may be a bare pod, or run under something that we do not know.
  const places = [...fits.keys()].map((account) => account.slice(0, account.indexOf('/')));
  const isExpected = reports || override || kinds.get(kind)?.declaresStatus;
  if (override?.namespace) places.push(override.namespace);
  else if (!choice && isExpected && workloads.isSmall) places.push('');
  return [...searched, ...own, ...places.map((namespace) => ({ ...POD, namespace }))];
}
