import { squashed } from '@/lib/logs/subjects/kind-words';
import { asText } from '@/lib/model/json';
import type { GroupKind } from '@/lib/model/kube';
import { wordSet } from '@/lib/model/words';
import type { KindProfile } from '@/lib/profiles/schema';
import type { Lease } from './lease';
import { workloadNameOf } from './pod';
import type { Fit } from './rbac';
import { hasLabels } from './workload';
import type { Workload } from './workload';

/** What is known of who looks after a kind. */
export interface Clues extends GroupKind {
  plural: string;
  crdLabels?: Record<string, string>;
  override?: KindProfile['controller'];
  /** By `namespace/name` of the service account. */
  rights: ReadonlyMap<string, Fit>;
  statusManagers: ReadonlySet<string>;
  /** The names of the workloads whose logs speak of the kind. */
  speakers: ReadonlySet<string>;
  /** By workload, what its log says that it cannot list. */
  refusals: ReadonlyMap<string, string | undefined>;
  leases: readonly Lease[];
}

export interface Choice {
  /** The controller, and then any other that has as good a claim. */
  workloads: Workload[];
  why: string;
  /** Chosen by a profile or by its rights, so that other pods' logs are not its controller's. */
  isExclusive: boolean;
}

interface Clue {
  weight: number;
  why: string;
}

const EXCLUSIVE = 100;
const ENOUGH = 30;
const MOST_CHOSEN = 3;
const MOST_STATUS_MANAGERS = 6;

const SOUNDS_LIKE_A_CONTROLLER = /operator|controller|manager|provider/;
const SIDE_SERVICE =
  /webhook|admission|injector|apiserver|dashboard|exporter|(^|-)(ui|web|console|metrics)$/;
const COMMON_WORDS = wordSet(`
  io com org net dev sh x k8s kubernetes app apps api cloud config core operator operators
  controller manager main system services`);
const IDENTIFYING_LABELS = ['app.kubernetes.io/name', 'app.kubernetes.io/component'];

function isOverride(workload: Workload, override: NonNullable<Clues['override']>): boolean {
  const { namespace, name, labels } = override;
  if (namespace !== undefined && namespace !== workload.namespace) return false;
  return name === workload.name || (labels !== undefined && hasLabels(workload.labels, labels));
}

function byRights(
  { namespace, serviceAccount }: Workload,
  { rights, plural, group }: Clues,
): Clue | undefined {
  const account = `its service account ${serviceAccount} may update`;
  switch (rights.get(`${namespace}/${serviceAccount}`)) {
    case 'status':
      return { weight: EXCLUSIVE, why: `${account} ${plural}/status` };
    case 'group':
      return { weight: 70, why: `${account} everything in ${group}` };
    case 'object':
      return { weight: 20, why: `${account} ${plural}` };
    default:
      return undefined;
  }
}

function byFieldManager({ name, programs }: Workload, { statusManagers }: Clues): Clue | undefined {
  const manager = [...statusManagers].find(
    (candidate) =>
      !COMMON_WORDS.has(candidate) && (name.endsWith(candidate) || programs.includes(candidate)),
  );
  return manager ? { weight: 80, why: `status is written by ${manager}` } : undefined;
}

function byLease({ name }: Workload, { leases, group }: Clues): Clue | undefined {
  const lease = leases.find(
    (candidate) =>
      candidate.name.endsWith(`.${group}`) && workloadNameOf(candidate.holder) === name,
  );
  return lease && { weight: 40, why: `it holds the Lease ${lease.name}` };
}

function byLabel({ labels, name }: Workload, { crdLabels = {} }: Clues): Clue | undefined {
  const key = IDENTIFYING_LABELS.find(
    (label) => crdLabels[label] !== undefined && [labels[label], name].includes(crdLabels[label]),
  );
  return key ? { weight: 30, why: `it shares the CRD's label ${key}` } : undefined;
}

function byName(
  { name, programs, type, ownerGroup }: Workload,
  { group, kind }: Clues,
): Clue | undefined {
  // What an operator runs for its resources bears the product's name too.
  if (ownerGroup === group) return undefined;
  const words = group.split('.').filter((word) => !COMMON_WORDS.has(word) && word.length > 2);
  const names = [name, ...programs];
  const isNamedAfter = (word: string): boolean =>
    names.some(
      (candidate) =>
        SOUNDS_LIKE_A_CONTROLLER.test(candidate) && squashed(candidate).includes(squashed(word)),
    ) ||
    (type !== 'StatefulSet' && name === word);
  // A domain is often the product's name and a bit more: `forge-operator` for `forgeworks.io`.
  const product = /^([a-z]{5,})-operator(-controller-manager)?$/.exec(name)?.[1];
  const extendsProduct = (word: string): boolean =>
    product === kind.toLowerCase() && word.startsWith(product);
  const afterGroup = words.filter((word) => isNamedAfter(word) || extendsProduct(word)).length;
  const afterKind = isNamedAfter(kind.toLowerCase()) ? 1 : 0;
  if (afterGroup + afterKind === 0) return undefined;
  // A first label such as `source` or `iam` picks one controller out of a family.
  const isSpecific =
    words.length <= 1 || name === `${words.at(-1)}-operator` || isNamedAfter(words[0] ?? '');
  const weight =
    (afterGroup > 0 ? 20 : 0) + (isSpecific && afterGroup > 0 ? 10 : 0) + 15 * afterKind;
  return { weight, why: `it is named after ${afterGroup > 0 ? group : kind}` };
}

function byProduct({ name, labels }: Workload, { group }: Clues): Clue | undefined {
  const product = asText(labels['app.kubernetes.io/part-of']);
  const isOfProduct =
    product !== undefined && !COMMON_WORDS.has(product) && group.split('.').includes(product);
  return isOfProduct && SOUNDS_LIKE_A_CONTROLLER.test(name)
    ? { weight: 30, why: `it is part of ${product}` }
    : undefined;
}

function byLog({ name }: Workload, { speakers }: Clues): Clue | undefined {
  return speakers.has(name) ? { weight: 50, why: 'its log speaks of this kind' } : undefined;
}

function byRefusal({ name }: Workload, { refusals, plural, group, kind }: Clues): Clue | undefined {
  // The garbage collector, backup tools and exporters watch every kind.
  const isLikely = SOUNDS_LIKE_A_CONTROLLER.test(name) && !name.startsWith('kube-');
  const refusal = refusals.get(name);
  if (!isLikely || refusal === undefined) return undefined;
  const why = 'it tries to watch this kind';
  if (refusal.includes(`${plural}.${group} is forbidden`)) return { weight: 30, why };
  // A Go type names no group, so it takes another clue as well.
  return refusal.includes(`.${kind}: `) ? { weight: 15, why } : undefined;
}

function weigh(
  workload: Workload,
  clues: Clues,
): { workload: Workload; weight: number; clues: Clue[] } {
  const finders = [byRights, byFieldManager, byLease, byLabel, byName, byProduct, byLog, byRefusal];
  const found = finders.map((find) => find(workload, clues)).filter((clue) => clue !== undefined);
  const total = found.reduce((sum, clue) => sum + clue.weight, 0);
  // A webhook often runs under its controller's account, and bears its name.
  return { workload, weight: SIDE_SERVICE.test(workload.name) ? total / 2 : total, clues: found };
}

/** Leaves out the applications, which are most of a large cluster's workloads. */
export function likelyControllers(
  workloads: readonly Workload[],
  writingAccounts: ReadonlySet<string>,
): Workload[] {
  return workloads.filter(
    ({ type, namespace, name, serviceAccount }) =>
      type === 'Log' ||
      SOUNDS_LIKE_A_CONTROLLER.test(name) ||
      writingAccounts.has(`${namespace}/${serviceAccount}`),
  );
}

export function chooseController(workloads: readonly Workload[], clues: Clues): Choice | undefined {
  const { override } = clues;
  const named = override ? workloads.filter((workload) => isOverride(workload, override)) : [];
  if (named.length > 0) return { workloads: named, why: 'A profile names it.', isExclusive: true };
  // Some kinds are a notice board, on which each of many programs keeps a resource of its own.
  if (clues.statusManagers.size > MOST_STATUS_MANAGERS) return undefined;

  const ranked = workloads
    .map((workload) => weigh(workload, clues))
    .filter(({ weight }) => weight >= ENOUGH)
    .sort((a, b) => b.weight - a.weight || a.workload.name.localeCompare(b.workload.name));
  const [best] = ranked;
  if (!best) return undefined;

  // A second installation of the same program is how two controllers come to compete.
  const isPeer = ({ workload, weight }: (typeof ranked)[number]): boolean =>
    weight === best.weight ||
    (weight >= EXCLUSIVE &&
      workload.programs.length > 0 &&
      workload.programs.join() === best.workload.programs.join());
  const reasons = best.clues.map(({ why }) => why).join('; ');
  return {
    workloads: ranked
      .filter(isPeer)
      .slice(0, MOST_CHOSEN)
      .map(({ workload }) => workload),
    why: `Chosen because ${reasons}.`,
    isExclusive: best.clues.some(({ weight }) => weight >= EXCLUSIVE),
  };
}
