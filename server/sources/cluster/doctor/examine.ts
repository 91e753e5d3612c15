// `crosscheck doctor` lists the permissions that a collector with the same flags would use (needs.ts),
// and tries each with a real request (try-need.ts). What was refused becomes a report (report.ts)
// and the roles that would grant it (least-rbac.ts).
import { asObject, asText, objectsIn } from '@/lib/model/json';
import { resourceName } from '@/lib/model/selection';
import type { ClusterOptions } from '@/server/config/config';
import type { SourceIdentity } from '@/server/sources/source';
import { messageOf } from '@/server/common/user-error';
import type { ApiClient } from '../client/api-client';
import { collectionPath } from '../client/paths';
import type { ClusterTarget } from '../cluster-targets';
import { ClusterClock } from '../health/cluster-clock';
import { logInAndProbe } from '../health/probe';
import { CRD_KIND, isSelected, looksCustom, unmatchedPatterns } from '../kinds/custom-kinds';
import type { ServedKind } from '../kinds/custom-kinds';
import { discover } from '../kinds/discovery';
import type { Discovery } from '../kinds/discovery';
import type { Tuning } from '../tuning';
import { acceptMetadata } from '../watch/stripping';
import { needsOf, reviewNeedsOf } from './needs';
import type { Need, Reviews } from './needs';
import { tryNeed } from './try-need';
import type { Attempt } from './try-need';

export interface Check extends Attempt {
  /** The context's namespace, if what is forbidden cluster-wide can be read there. */
  onlyIn?: string;
}

export interface DoctorOptions extends ClusterOptions {
  reviews: Reviews;
  allNamespaces?: boolean;
}

export interface Examination {
  identity: SourceIdentity;
  server: string;
  /** Why nothing could be checked. */
  fault?: string;
  notes: string[];
  checks: Check[];
}

async function crdNames(client: ApiClient, signal: AbortSignal): Promise<Set<unknown>> {
  const path = collectionPath(CRD_KIND, '');
  const { items } = await client.get({ path, accept: acceptMetadata('list'), signal });
  return new Set(objectsIn(items).map(({ metadata }) => asText(asObject(metadata)?.name)));
}

function servedKinds({ kinds }: Discovery, crds: Set<unknown> | undefined): ServedKind[] {
  return [...kinds.values()].map((found) => {
    const isCustom = crds ? crds.has(resourceName(found.info)) : looksCustom(found);
    return { ...found.info, isCustom };
  });
}

async function check({ client, home }: ClusterTarget, need: Need, scope: string): Promise<Check> {
  const attempt = await tryNeed(client, need, scope);
  if (attempt.forbidden.length === 0 || scope !== '' || !need.kind.namespaced) return attempt;
  const atHome = await tryNeed(client, need, home);
  return atHome.forbidden.length === 0 ? { ...attempt, onlyIn: home } : attempt;
}

/** Someone who works in one namespace must not be told to ask for every Secret in the cluster. */
function isConfined(checks: Check[]): boolean {
  return (
    checks.some(({ onlyIn }) => onlyIn) && checks.every(({ forbidden }) => forbidden.length > 0)
  );
}

const isRefusedEverywhere = ({ forbidden, namespace, onlyIn }: Check): boolean =>
  forbidden.length > 0 && namespace === '' && !onlyIn;

async function survey(
  target: ClusterTarget,
  options: DoctorOptions,
  signal: AbortSignal,
): Promise<Pick<Examination, 'notes' | 'checks'>> {
  const { selection, namespaces, logs, reviews } = options;
  const { client, home } = target;
  const discovery = await discover(client, signal);
  const kinds = servedKinds(discovery, await crdNames(client, signal).catch(() => undefined));
  const selected = kinds.filter((kind) => isSelected(kind, selection, namespaces));
  const needs = [...needsOf(selected, discovery, logs), ...reviewNeedsOf(reviews)];
  const attempts = needs.flatMap((need) => {
    const scopes = need.kind.namespaced && namespaces.length > 0 ? namespaces : [''];
    return scopes.map((scope) => client.throttle.lists(() => check(target, need, scope)));
  });
  const checks = await Promise.all(attempts);
  const ofSelected = checks.filter(
    ({ need }) => need.kind.namespaced && selected.some((kind) => kind === need.kind),
  );
  if (!options.allNamespaces && isConfined(ofSelected)) {
    const atHome = await survey(target, { ...options, namespaces: [home] }, signal);
    const note = `This user reads its resources only in ${home}, so only that namespace was checked. For the whole cluster, add --all-namespaces.`;
    return { ...atHome, notes: [note, ...atHome.notes] };
  }

  const notes = [
    ...unmatchedPatterns(selection, kinds).map((pattern) => `No kind matches "${pattern}".`),
    ...[...discovery.failedGroups].map((group) => `The server for ${group} does not answer.`),
  ];
  if (selected.length === 0) notes.push('No kind is selected, so there is nothing to judge.');
  if (ofSelected.length > 0 && ofSelected.every(isRefusedEverywhere)) {
    notes.push('If your permissions are in some namespaces only, name those with --namespace.');
  }
  return { notes, checks };
}

/** Finds out what can be read in one cluster. */
export async function examine(
  target: ClusterTarget,
  options: DoctorOptions,
  tuning: Tuning,
): Promise<Examination> {
  const { client, identity } = target;
  const { signal } = new AbortController();
  const clock = new ClusterClock(tuning);
  const blank = { identity, server: client.server.origin, notes: [], checks: [] };
  try {
    const fault = await logInAndProbe({ client, clock, tuning }, signal);
    if (fault) return { ...blank, fault };
    const { notes, checks } = await survey(target, options, signal);
    return { ...blank, checks, notes: clock.skew ? [clock.skew, ...notes] : notes };
  } catch (error) {
    return { ...blank, fault: `cannot find out which kinds are served: ${messageOf(error)}` };
  } finally {
    client.close();
  }
}
