import { specWrittenAt } from '@/lib/evidence/facts';
import { isJustBefore, repositoryOf, versionNumberOf } from '@/lib/evidence/wanted-values';
import type { WantedCount } from '@/lib/evidence/wanted-values';
import { latest } from '@/lib/model/extremes';
import { displayName } from '@/lib/model/kube';
import type { ObjectKey } from '@/lib/model/kube';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { rightToRead } from '@/lib/model/verdict';
import type { Grounds, Right } from '@/lib/model/verdict';
import { lastAdvance, partsOf } from './advance';
import { claimEvidence, reports, showsNoTrouble } from './claim';
import type { Neighbour, RuleContext } from './context';
import { getSelf } from './kubectl';
import { declared, fire, guessed, learned, quiet } from './rule';
import type { Rule } from './rule';

interface Difference {
  /** Completes "Reports Ready, but …". */
  what: string;
  detail: string;
  needs?: Right;
  grounds: Grounds;
}

interface Running {
  key: ObjectKey;
  image: string;
}

const WORKLOADS = ['Deployment', 'StatefulSet', 'DaemonSet'];

function saysSoItself({ facts: { status } }: RuleContext): Difference | undefined {
  if (!status.outOfSync) return undefined;
  const { field, text } = status.outOfSync;
  return { what: 'it stays out of sync', detail: text, grounds: declared(field) };
}

function differsInStatus({ facts, siblings }: RuleContext): Difference | undefined {
  const value = facts.wanted.find(({ isApplied }) => !isApplied);
  if (!value) return undefined;
  const { field, wanted, statusField, actual, isNamedAsActual } = value;
  // `status.version` may be the version of the operator, and not of what it runs.
  let grounds = guessed(`the similar names of ${field} and ${statusField}`);
  if (isNamedAsActual) grounds = declared(`${statusField}, which says what is running`);
  else if (siblings.appliedFields.has(field)) {
    grounds = learned(`${statusField}, which follows ${field} for others of its kind`);
  } else if ((facts.generation ?? 1) > 1 && isJustBefore(actual, wanted)) {
    grounds = learned(`an edited spec, and a version in ${statusField} that is just before it`);
  }
  const what = `${field} asks for ${wanted}, and its status has ${actual}`;
  return { what, detail: `${statusField}: ${actual}`, grounds };
}

const isLivePod = ({ key, state }: Neighbour): boolean =>
  key.kind === 'Pod' && state?.facts.status.finished === false;

const livePodsOf = ({ neighbourhood }: RuleContext, workload: Neighbour): Neighbour[] =>
  neighbourhood.childrenOf(workload).filter(isLivePod);

/** A workload's template may have changed while its pods were never replaced, so the pods come first. */
function runningImages(context: RuleContext): Running[] {
  return partsOf(context).flatMap((part) => {
    if (!WORKLOADS.includes(part.key.kind) && !isLivePod(part)) return [];
    const pods = livePodsOf(context, part);
    return (pods.length > 0 ? pods : [part]).flatMap(({ key, state }) =>
      (state?.facts.images ?? []).map((image) => ({ key, image })),
    );
  });
}

/** Operators that take a version use it as the tag, or as a part of the tag. */
function differsInTag(version: string, running: Running[]): Difference | undefined {
  const tagOf = ({ image }: Running): string => image.slice(repositoryOf(image).length + 1);
  const mayBeIt = (one: Running): boolean =>
    one.image.includes(version) || one.image.includes('@') || !versionNumberOf(tagOf(one));
  const older = running.find((one) => isJustBefore(tagOf(one), version));
  if (!older || running.some(mayBeIt)) return undefined;
  return {
    what: `spec.version asks for ${version}, which none of its workloads runs`,
    detail: `${displayName(older.key)} runs ${older.image}`,
    needs: rightToRead(older.key),
    grounds: learned('the image of what it owns, whose tag is a version just before that'),
  };
}

/** A rollout that stopped halfway leaves some pods of one workload on the image that all had before. */
function differsAmongPods(context: RuleContext, wanted: string): Difference | undefined {
  const imagesOf = ({ state }: Neighbour): readonly string[] => state?.facts.images ?? [];
  for (const part of partsOf(context)) {
    const pods = livePodsOf(context, part);
    if (part.state.facts.isPartitioned || !pods.some((pod) => imagesOf(pod).includes(wanted)))
      continue;
    for (const pod of pods.filter((one) => !imagesOf(one).includes(wanted))) {
      const old = imagesOf(pod).find((image) => repositoryOf(image) === repositoryOf(wanted));
      if (!old || old.includes('@')) continue;
      return {
        what: `its spec asks for the image ${wanted}, which only some of its pods run`,
        detail: `${displayName(pod.key)} runs ${old}`,
        needs: rightToRead(pod.key),
        grounds: declared('owner references, and the images of what it owns'),
      };
    }
  }
  return undefined;
}

function differsInWorkload(context: RuleContext): Difference | undefined {
  const { images, version } = context.facts;
  if (images.length === 0)
    return version ? differsInTag(version, runningImages(context)) : undefined;
  const running = runningImages(context);
  for (const wanted of images) {
    const alike = running.filter(({ image }) => repositoryOf(image) === repositoryOf(wanted));
    // Several parts may come from one repository, each with a tag of its own.
    const other = alike.find(({ image }) => !images.includes(image));
    // An operator adds a tag to an image that has none, and a digest to one that has.
    const isMet = alike.some(({ image }) => image.startsWith(wanted) || image.includes('@'));
    if (!other) continue;
    if (isMet) {
      const partly = differsAmongPods(context, wanted);
      if (partly) return partly;
      continue;
    }
    return {
      what: `its spec asks for the image ${wanted}, which none of its workloads runs`,
      detail: `${displayName(other.key)} runs ${other.image}`,
      needs: rightToRead(other.key),
      grounds: declared('owner references, and the images of what it owns'),
    };
  }
  return undefined;
}

function countDiffers(
  context: RuleContext,
  { field, part, count }: WantedCount,
): Difference | undefined {
  const parts = partsOf(context);
  if (count === 0 || parts.some(({ key }) => key.group === 'autoscaling')) return undefined;
  const { name } = context.facts.key;
  const ownName = part ? `${name}-${part.toLowerCase()}` : name;
  const workloads = parts.filter(
    ({ key, state }) => state.facts.replicas !== undefined && (!part || key.name === ownName),
  );
  const [workload] = workloads;
  const actual = workload?.state.facts.replicas;
  if (!workload || actual === undefined || workloads.length > 1 || actual === count)
    return undefined;
  // Another Deployment may be a helper, such as an exporter. A StatefulSet seldom is.
  const { kind, name: workloadName } = workload.key;
  const isNamedAfter =
    workloadName === ownName || (kind === 'StatefulSet' && workloadName.includes(name));
  const isItsOwn =
    isNamedAfter || (field === 'spec.replicas' && context.siblings.areScalingOneWorkload);
  // A workload at zero may be idle, and a multiple may be that many for each shard. A `size` beside a
  // single replica may be that of a volume.
  const isExplained = actual % count === 0 || (actual === 1 && field.endsWith('size'));
  // A workload that has been changed more often than the spec may be scaled by something else.
  const isScaledUp =
    actual > count && (workload.state.facts.generation ?? 1) > (context.facts.generation ?? 1);
  const isTrusted = isItsOwn && !isExplained && !isScaledUp;
  if (!isTrusted && field !== 'spec.replicas') return undefined;
  return {
    what: `${field} asks for ${count}, and its workload is set to another number`,
    detail: `${displayName(workload.key)} has spec.replicas: ${actual}`,
    needs: rightToRead(workload.key),
    grounds: isTrusted
      ? learned(
          isNamedAfter
            ? 'the workload that is named after it'
            : 'others of its kind, whose only workload has their number of replicas',
        )
      : guessed('the assumption that spec.replicas is meant for its only workload'),
  };
}

function differsInCount(context: RuleContext): Difference | undefined {
  for (const wanted of context.facts.wantedCounts) {
    const difference = countDiffers(context, wanted);
    if (difference) return difference;
  }
  return undefined;
}

/** Where the edit has no time, a pod that has just been replaced shows that its rollout is under way. */
function newestPodAt(context: RuleContext): Time {
  const pods = partsOf(context).flatMap((part) => livePodsOf(context, part));
  return latest(pods.map(({ createdAt }) => createdAt)) ?? 0;
}

export const specNotApplied: Rule = {
  id: 'spec-not-applied',
  severity: 'warning',
  grace: 15 * MINUTE,
  title: 'It reports ready, but what runs is not what its spec asks for',
  description: `The resource reports ready, or has a status with no state in it. But a version, an image or a count in its spec differs from its status, or from the workloads that it owns. The rule also fires if the resource itself says that it is out of sync.

A status field with the same name as the spec's may mean something else. So the finding is only a hint unless one of these holds:

- The field's name says that it tells what is running.
- The field follows the spec in other resources of the kind.
- The spec was edited, and the field has the version just before it.

A count is trusted if one of these holds:

- It falls short in \`status.replicas\`.
- It differs in a workload that is named after the resource, or after that part of its spec.
- It differs in the resource's only workload, and another resource of the kind has a workload that follows its count.

\`spec.version\` is also compared with the tags of the images that its workloads run. Nothing is compared where the spec switches on autoscaling or automatic upgrades, or in a part that is switched off.

The grace period starts again each time a member is replaced or becomes ready, so a slow rolling upgrade raises nothing. An upgrade that has stopped halfway is a finding, unless the \`partition\` of a StatefulSet holds it there. A resource that is first seen out of sync after ten attempts or more gets no grace period.

The finding closes when the two agree, or when the resource stops reporting ready.`,
  nextStep:
    "Check what is really running. If that differs from the spec, the controller's log may say what it is waiting for. If it does not, only the status is out of date.",
  caveats: [
    'The change waits for a maintenance window or an approval.',
    'Something else sets the value on purpose, such as an autoscaler.',
  ],
  dependsOn: ['neighbours'],
  explains: [],
  check(context, grace) {
    const { facts, past, now } = context;
    const { finished, disabled } = facts.status;
    if (!showsNoTrouble(context)) return quiet('It does not claim that all is well.');
    if (finished || disabled) return quiet('It has ended, or is switched off.');
    const difference =
      saysSoItself(context) ??
      differsInWorkload(context) ??
      differsInStatus(context) ??
      differsInCount(context);
    if (!difference) return quiet('No version, image or count differs from its spec.');

    const { what, detail, needs, grounds } = difference;
    const editedAt = past.editedAt ?? specWrittenAt(facts);
    const since = Math.max(editedAt ?? 0, past.stateSince ?? 0) || (facts.createdAt ?? now);
    // Where we have watched it, a difference that has only just appeared is not that old.
    const began = past.rewrites ? Math.max(since, past.rewrites.to) : since;
    // An upgrade goes from member to member, and may take far longer than the grace period.
    // Each attempt to sync renews the times in the status, so without history only their count shows its age.
    const isOld = facts.status.outOfSync && facts.marks.hasTriedOften && !past.rewrites;
    const triedAt = isOld || past.rewrites ? undefined : facts.marks.movedAt;
    const movedAt = facts.status.outOfSync
      ? (past.editedAt ?? triedAt)
      : lastAdvance(context, newestPodAt(context));
    const deferredTo = movedAt !== undefined && movedAt + grace > now ? movedAt + grace : undefined;
    return fire({
      summary: `${reports(context)}, but ${what}`,
      since: began,
      dueAt: deferredTo ?? (isOld ? began : undefined),
      evidence: [claimEvidence(context), { source: 'status', at: began, text: detail, needs }],
      command: getSelf(context),
      grounds,
    });
  },
};
