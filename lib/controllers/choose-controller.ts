/**
 * Finds the workload that writes a kind's status. A wrong choice is worse than none, because that
 * workload's errors and outages would be held against every resource of the kind.
 *
 * A profile decides first. Then comes hard evidence: the field manager of the status, the permission
 * to write it, and what the controller's own log declares. Without any, weaker signs such as names
 * and mentions in a log must agree. Where two different programs have an equal claim, none is chosen.
 */
import { asText } from '@/lib/model/json';
import type { GroupKind } from '@/lib/model/kube';
import type { Basis } from '@/lib/model/verdict';
import { wordSet } from '@/lib/model/words';
import type { KindProfile } from '@/lib/profiles/schema';
import { joined } from '@/lib/text/wording';
import type { Fit } from './rbac';
import { accountOf, hasLabels, isInstalledAgain } from './workload';
import type { Workload } from './workload';

/**
 * What a workload's log shows of a kind.
 *
 * - `reconciles`: its structured keys say that it runs a controller for the kind
 * - `writes`: it was refused when it wrote the kind's status
 * - `works`: it tells of work on the kind's resources, and on few other API groups
 * - `mentions`: it only has their names in its text, or speaks of many groups, as an installer does
 */
export type LogSign = 'reconciles' | 'writes' | 'works' | 'mentions';

export interface Candidate {
  workload: Workload;
  /** How closely its service account's permissions fit the kind, now or when they were last seen. */
  fit: Fit;
  /** Whether any role of its service account is known, so that the lack of a fit means something. */
  hasKnownRoles: boolean;
  log?: LogSign;
  /** The names of the Leases that its pods hold. */
  leases: string[];
  /** No other workload in sight is named like a controller. */
  isAlone: boolean;
}

export interface KindClues extends GroupKind {
  plural: string;
  crdLabels?: Record<string, string>;
  override?: KindProfile['controller'];
  statusManagers: ReadonlySet<string>;
  /** How many service accounts may write the status. Some may belong to workloads out of sight. */
  permittedAccounts: number;
}

export interface Choice {
  /** The controller, and then any other that does the same job, such as a second installation. */
  workloads: Workload[];
  basis: Basis;
  /** Completes "It was chosen because …". */
  because: string;
}

interface Sign {
  weight: number;
  why: string;
}

/** Any sign of this weight or more is hard evidence, and outweighs all the weak ones together. */
const HARD = 100;
const ENOUGH = 4;
const MOST_CHOSEN = 3;
const MOST_STATUS_MANAGERS = 6;

const ROLE = /^(operator|controller|manager|provider)$/;
const SIDE_SERVICE =
  /webhook|admission|injector|apiserver$|dashboard|exporter|(^|-)(ui|web|console|metrics)$/;
const COMMON_WORDS = wordSet(`
  io com org net dev sh x k8s kubernetes app apps api cloud config core operator operators
  controller manager main system services go http client`);
const IDENTIFYING_LABELS = ['app.kubernetes.io/name', 'app.kubernetes.io/component'];
const PRODUCT_LABEL = 'app.kubernetes.io/part-of';

const wordsOf = (text: string): string[] => text.toLowerCase().split(/[^a-z0-9]+/);
const squash = (text: string): string => wordsOf(text).join('');
const isDistinctive = (text: string): boolean =>
  wordsOf(text).some((word) => word !== '' && !COMMON_WORDS.has(word));

export const soundsLikeAController = ({ name }: { name: string }): boolean =>
  wordsOf(name).some((word) => ROLE.test(word));

/** Every run of adjacent words in a name: `a-b` gives `a`, `ab` and `b`. */
function phrasesIn(name: string): string[] {
  const words = wordsOf(name).slice(0, 8);
  return words.flatMap((_, start) =>
    words.slice(start).map((_, length) => words.slice(start, start + length + 1).join('')),
  );
}

/** A kind is often a product's name and one more word, as `AcmeCluster` is. */
const productOf = (kind: string): string =>
  squash(kind).replace(/(?<=.{3})(cluster|instance|server|installation|deployment)$/, '');

const groupWordsOf = (group: string): string[] =>
  group.split('.').filter(isDistinctive).map(squash);

/** Some programs put a prefix before their name when they write, so each ending is tried. */
function endingsOf(manager: string): string[] {
  const words = wordsOf(manager);
  const endings = words.map((_, start) => words.slice(start));
  return endings
    .filter(
      (ending, start) => (start === 0 || ending.length > 1) && isDistinctive(ending.join('-')),
    )
    .map((ending) => ending.join(''));
}

/** The terms under which a workload is found. A kind's candidates share one with `searchTermsFor`. */
export function searchTermsOf(workload: Workload): string[] {
  const { name, programs, labels } = workload;
  return [
    `workload ${name}`,
    `account ${accountOf(workload)}`,
    ...[...phrasesIn(name), ...programs.map(squash)].map((phrase) => `name ${phrase}`),
    ...Object.entries(labels).map(([key, value]) => `label ${key}=${asText(value)}`),
  ];
}

export function searchTermsFor(clues: KindClues): string[] {
  const { group, kind, statusManagers, override, crdLabels = {} } = clues;
  const names = [
    squash(kind),
    productOf(kind),
    ...groupWordsOf(group),
    ...[...statusManagers].flatMap(endingsOf),
    ...(override?.name ? [wordsOf(override.name).slice(0, 8).join('')] : []),
  ];
  const labels = [
    ...Object.entries(override?.labels ?? {}),
    ...IDENTIFYING_LABELS.filter((key) => key in crdLabels).map((key) => [key, crdLabels[key]]),
    ...group.split('.').map((word) => [PRODUCT_LABEL, word]),
  ];
  return [
    ...names.map((name) => `name ${name}`),
    ...labels.map(([key, value]) => `label ${key}=${value}`),
  ];
}

function byFieldManager({ workload }: Candidate, clues: KindClues): Sign | undefined {
  const name = squash(workload.name);
  const weighed = [...clues.statusManagers].map((manager) => {
    const why = `the status is written by ${manager}`;
    if (endingsOf(manager).includes(name)) return { weight: 8 * HARD, why };
    const isItsProgram = workload.programs.some((program) => squash(program) === squash(manager));
    if (!isDistinctive(manager)) return { weight: isItsProgram ? 1 : 0, why };
    // Several workloads often run one image, and a Helm release puts its name before each.
    const weight = 2 * Number(isItsProgram) + 4 * Number(name.endsWith(squash(manager)));
    return { weight: weight * HARD, why };
  });
  return weighed.filter(({ weight }) => weight > 0).sort((a, b) => b.weight - a.weight)[0];
}

function byPermission({ workload, fit }: Candidate, clues: KindClues): Sign | undefined {
  const may = `its service account ${workload.serviceAccount} may update`;
  if (fit === 'status') return { weight: HARD + 2, why: `${may} ${clues.plural}/status` };
  if (fit === 'group') return { weight: HARD, why: `${may} everything in ${clues.group}` };
  return fit === 'object' ? { weight: 2, why: `${may} ${clues.plural}` } : undefined;
}

function byLog({ workload, log, fit, hasKnownRoles }: Candidate): Sign | undefined {
  if (log === 'writes') return { weight: 4 * HARD, why: 'its log shows it writing this status' };
  if (log === 'reconciles')
    return { weight: HARD, why: 'its log says that it reconciles this kind' };
  if (!log) return undefined;
  // A log that was handed in by itself was picked by somebody who took it for the controller's.
  const isPlausible =
    workload.type === 'Log' ||
    (log === 'works' && soundsLikeAController(workload) && (fit !== 'none' || !hasKnownRoles));
  return { weight: isPlausible ? 6 : 2, why: 'its log speaks of this kind' };
}

function byLease({ leases }: Candidate, { group }: KindClues): Sign | undefined {
  const lease = leases.find((name) => name.endsWith(`.${group}`));
  if (lease) return { weight: 4, why: `it holds the Lease ${lease}` };
  return leases.length > 0 ? { weight: 0.5, why: 'it is an elected leader' } : undefined;
}

function byLabel({ workload }: Candidate, { crdLabels = {}, group }: KindClues): Sign | undefined {
  const { labels } = workload;
  if (!soundsLikeAController(workload)) return undefined;
  const key = IDENTIFYING_LABELS.find(
    (name) => crdLabels[name] && crdLabels[name] === labels[name],
  );
  if (key) return { weight: 3, why: `it shares the CRD's label ${key}` };
  const product = asText(labels[PRODUCT_LABEL]);
  const isOfProduct = product && isDistinctive(product) && group.split('.').includes(product);
  return isOfProduct ? { weight: 3, why: `it is part of ${product}` } : undefined;
}

/** What a name is about: `cluster-image-registry-operator` gives `imageregistry`, among others. */
function subjectsOf(name: string, vendors: string[]): string[] {
  const words = wordsOf(name);
  const starts = ['cluster', ...vendors].includes(words[0] ?? '') ? [0, 1] : [0];
  const role = /-((operator-)?controller-manager|operator|controller|manager|provider)$/.exec(
    name,
  )?.[1];
  const ends = role ? [1, wordsOf(role).length] : [];
  const subjects = starts.flatMap((start) => ends.map((cut) => words.slice(start, -cut).join('')));
  // A provider's name puts its role first, and often ends in the hash of its revision.
  return words[0] === 'provider' && words[1] ? [...subjects, words[1]] : subjects;
}

function byName({ workload, isAlone }: Candidate, { group, kind }: KindClues): Sign | undefined {
  const { name, type } = workload;
  const groupWords = groupWordsOf(group);
  const subjects = subjectsOf(name, groupWords);
  if (type === 'Deployment' && groupWords.includes(squash(name))) subjects.push(squash(name));
  const afterGroup = `it is named after ${group}`;
  const afterKind = `it is named after ${kind}`;
  // The first label of a group, such as `source` or `iam`, picks one controller out of a family.
  if (
    subjects.includes(squash(group.split('.')[0] ?? '')) &&
    isDistinctive(group.split('.')[0] ?? '')
  )
    return { weight: 5, why: afterGroup };
  const kindNames = [productOf(kind), squash(kind), squash(kind).replace(/controller$/, '')];
  if (isDistinctive(kind) && kindNames.some((word) => subjects.includes(word))) {
    return { weight: name.endsWith('operator') ? 4.75 : 4, why: afterKind };
  }
  if (groupWords.some((word) => subjects.includes(word))) return { weight: 4, why: afterGroup };

  const phrases = soundsLikeAController(workload) ? phrasesIn(name) : [];
  const weight = isAlone ? 4 : 1;
  if (groupWords.some((word) => phrases.includes(word))) return { weight, why: afterGroup };
  return phrases.includes(squash(kind)) ? { weight, why: afterKind } : undefined;
}

interface Weighed extends Candidate {
  signs: Sign[];
  weight: number;
}

function weigh(candidate: Candidate, clues: KindClues): Weighed {
  const { workload } = candidate;
  const found = [byFieldManager, byPermission, byLog, byLease, byLabel, byName]
    .map((find) => find(candidate, clues))
    .filter((sign) => sign !== undefined);
  // What an operator runs for its resources bears the product's name, and logs theirs.
  const isOperand = workload.ownerGroup === clues.group && !workload.name.endsWith('operator');
  const signs = isOperand ? found.filter(({ weight }) => weight >= HARD) : found;
  const weight = signs.reduce((sum, sign) => sum + sign.weight, 0);
  // A webhook often runs under its controller's service account, from the same image.
  return { ...candidate, signs, weight: SIDE_SERVICE.test(workload.name) ? weight / 2 : weight };
}

function isNamedBy(workload: Workload, override: NonNullable<KindClues['override']>): boolean {
  const { namespace, name, labels } = override;
  if (namespace !== undefined && namespace !== workload.namespace) return false;
  return name === workload.name || (labels !== undefined && hasLabels(workload.labels, labels));
}

/** Whether a runner-up does the same job as the best candidate, rather than merely resembling it. */
function isPeer(other: Weighed, best: Weighed): boolean {
  if (other.workload.type === 'Log') return other.log !== undefined;
  if (other.signs.some(({ weight }) => weight >= 8 * HARD)) return true;
  const { programs } = other.workload;
  const isSameProgram = programs.length > 0 && programs.join() === best.workload.programs.join();
  const hardSigns = ({ weight }: Weighed): number => Math.floor(weight / HARD);
  return isSameProgram && (other.log !== undefined || hardSigns(other) === hardSigns(best));
}

function basisOf({ signs, isAlone, workload }: Weighed): Basis {
  if (signs.some(({ weight }) => weight >= HARD)) return 'declared';
  const isConfirmed = signs.filter(({ weight }) => weight >= 1).length > 1 || isAlone;
  return isConfirmed || workload.type === 'Log' ? 'learned' : 'guessed';
}

export function chooseController(candidates: Candidate[], clues: KindClues): Choice | undefined {
  const { override } = clues;
  const named = candidates
    .map(({ workload }) => workload)
    .filter((workload) => override && isNamedBy(workload, override));
  if (named.length > 0) {
    // Labels describe how a program is usually installed. A second installation may have others.
    const isByLabels = !override?.name && !override?.namespace;
    const others = candidates
      .filter(({ log }) => isByLabels && (log === 'works' || log === 'reconciles'))
      .map(({ workload }) => workload)
      .filter(
        (other) => !named.includes(other) && named.some((one) => isInstalledAgain(one, other)),
      );
    return { workloads: [...named, ...others], basis: 'declared', because: 'a profile names it' };
  }
  // Some kinds are a notice board, on which each of many programs keeps a resource of its own.
  if (clues.statusManagers.size > MOST_STATUS_MANAGERS) return undefined;

  const [best, ...others] = candidates
    .map((candidate) => weigh(candidate, clues))
    .filter(({ weight }) => weight >= ENOUGH)
    .sort((a, b) => b.weight - a.weight || a.workload.name.localeCompare(b.workload.name));
  if (!best) return undefined;
  const peers = others.filter((other) => isPeer(other, best));
  const hasRival = others.some((other) => other.weight === best.weight && !peers.includes(other));
  // An installer holds every permission that it hands on, and the controller may be out of sight.
  const restsOnPermission = best.signs.length === 1 && best.fit !== 'none';
  if (hasRival || (restsOnPermission && clues.permittedAccounts > peers.length + 1))
    return undefined;

  return {
    workloads: [best, ...peers].slice(0, MOST_CHOSEN).map(({ workload }) => workload),
    basis: basisOf(best),
    because: joined(best.signs.map(({ why }) => why)),
  };
}
