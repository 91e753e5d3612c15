import { specWrittenAt } from '@/lib/evidence/facts';
import { displayName } from '@/lib/model/kube';
import { MINUTE } from '@/lib/model/time';
import { rightToRead } from '@/lib/model/verdict';
import type { Grounds, Right } from '@/lib/model/verdict';
import { partsOf } from './advance';
import { claimEvidence, reports } from './claim';
import type { RuleContext } from './context';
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

const WORKLOADS = ['Deployment', 'StatefulSet', 'DaemonSet'];

const repositoryOf = (image: string): string => image.replace(/(:[^/:@]+)?(@.*)?$/, '');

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
  }
  const what = `${field} asks for ${wanted}, and its status has ${actual}`;
  return { what, detail: `${statusField}: ${actual}`, grounds };
}

function differsInWorkload(context: RuleContext): Difference | undefined {
  const workloads = partsOf(context).filter(({ key }) => WORKLOADS.includes(key.kind));
  const running = workloads.flatMap(({ key, state }) =>
    state.facts.images.map((image) => ({ key, image })),
  );
  for (const wanted of context.facts.images) {
    const alike = running.filter(({ image }) => repositoryOf(image) === repositoryOf(wanted));
    const [other] = alike;
    // An operator adds a tag to an image that has none, and a digest to one that has.
    const isMet = alike.some(({ image }) => image.startsWith(wanted) || image.includes('@'));
    if (!other || isMet) continue;
    return {
      what: `its spec asks for the image ${wanted}, which none of its workloads runs`,
      detail: `${displayName(other.key)} runs ${other.image}`,
      needs: rightToRead(other.key),
      grounds: declared('owner references, and the images of what it owns'),
    };
  }
  return undefined;
}

function differsInCount(context: RuleContext): Difference | undefined {
  const { replicas } = context.facts;
  const parts = partsOf(context);
  const [workload, ...others] = parts.filter(({ state }) => state.facts.replicas !== undefined);
  const isAutoscaled = parts.some(({ key }) => key.group === 'autoscaling');
  const actual = workload?.state.facts.replicas;
  if (!workload || others.length > 0 || isAutoscaled || !replicas || actual === replicas) {
    return undefined;
  }
  const isShort = !!actual && actual < replicas && workload.key.name === context.facts.key.name;
  return {
    what: `spec.replicas asks for ${replicas}, and its workload is set to another number`,
    detail: `${displayName(workload.key)} is set to ${actual} replicas`,
    needs: rightToRead(workload.key),
    grounds: isShort
      ? learned('its only workload, which has its name and fewer replicas')
      : guessed('the assumption that spec.replicas is meant for its only workload'),
  };
}

export const specNotApplied: Rule = {
  id: 'spec-not-applied',
  severity: 'warning',
  grace: 15 * MINUTE,
  title: 'It reports ready, but what runs is not what its spec asks for',
  description: `The resource reports ready, but a version, an image or a count in its spec differs from its status or from the workloads that it owns, or it says itself that it is out of sync.

A status field with the same name as the spec's may mean something else. It is trusted if its name says that it tells what is running, or if it follows the spec for others of the kind. Otherwise the finding is a hint. A count is trusted if it falls short in \`status.replicas\`, or in a workload that has the resource's name. Nothing is compared where the spec switches on autoscaling or automatic upgrades.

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
    const { state, finished, disabled } = facts.status;
    if (state !== 'ready') return quiet('It does not report ready.');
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
    return fire({
      summary: `${reports(context)}, but ${what}`,
      since: began,
      dueAt:
        past.editedAt !== undefined && past.editedAt + grace > now
          ? past.editedAt + grace
          : undefined,
      evidence: [claimEvidence(context), { source: 'status', at: began, text: detail, needs }],
      command: getSelf(context),
      grounds,
    });
  },
};
