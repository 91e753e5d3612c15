import type { Facts } from '@/lib/evidence/facts';
import { groupBy } from '@/lib/model/group-by';
import { earliest } from '@/lib/model/extremes';
import { isSameKindName } from '@/lib/model/kind';
import { displayName, kindName } from '@/lib/model/kube';
import type { GroupKind } from '@/lib/model/kube';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { rightToRead } from '@/lib/model/verdict';
import type { RuleId } from '@/lib/model/verdict';
import type { RuleContext, Neighbour } from './context';
import { getSelf } from './kubectl';
import { declared, fire, notYet, quiet } from './rule';
import type { Rule } from './rule';

const NAMED_IN_EVIDENCE = 5;

/** A member with one of these findings is stuck. */
export const STUCK: RuleId[] = ['stuck-progress', 'false-success', 'stuck-deletion'];

/** The children, or grandchildren, of the one kind that is numerous enough to fill the pool. */
function membersOf({ neighbourhood, self, profile }: RuleContext, size: number): Neighbour[] {
  const children = neighbourhood.childrenOf(self);
  const grandchildren = children.flatMap((child) => neighbourhood.childrenOf(child));
  const named = profile.pool?.members;
  const mayBeMember = ({ group, kind }: GroupKind): boolean =>
    !named || (named.group === group && isSameKindName(named.kind, kind));
  for (const generation of [children, grandchildren]) {
    // One that counts members of its own is a set in between.
    const candidates = generation.filter(
      ({ isResource, state, key }) => isResource && !state?.facts.counts && mayBeMember(key),
    );
    const byKind = groupBy(candidates, ({ key }) => kindName(key));
    const members = [...byKind.values()].find(({ length }) => length >= size);
    if (members) return members;
  }
  return [];
}

/** For a pool whose status has no count that we can read. */
function countMembers(context: RuleContext): Facts['counts'] {
  const desired = context.facts.replicas;
  if (!desired) return undefined;
  const members = membersOf(context, desired);
  const ready = members.filter(({ state }) => state?.facts.status.state === 'ready').length;
  // One failed child of something with one replica is a dependency, not a pool.
  return members.length > 1 ? { desired, ready, field: 'Members that report ready' } : undefined;
}

/** A failed member has no finding of its own, and the pool gets a while to replace it. */
function failedSince({ state }: Neighbour): Time | undefined {
  if (state?.facts.status.state !== 'failed') return undefined;
  return state.past.stateSince ?? state.facts.createdAt;
}

export const starvedPool: Rule = {
  id: 'starved-pool',
  severity: 'warning',
  grace: 30 * MINUTE,
  title: 'Stuck members keep a pool short',
  description: `A pool has fewer ready members than it promises, and it makes no more because stuck members hold the places. If its status has no count, the promise is \`spec.replicas\`.

A member is a resource that the pool owns, directly or through one set, so its kind must be selected. A member is stuck if it has a \`stuck-progress\`, \`false-success\` or \`stuck-deletion\` finding, or has been failed for this rule's grace period.

The finding is critical if no member is ready. It closes when enough members are ready, or when replacements are on their way.`,
  nextStep:
    'Look at a stuck member to find out why it is stuck. If it holds nothing that you need, deleting it usually makes the pool replace it.',
  caveats: ['The pool holds back on purpose, as during a staged rollout.'],
  dependsOn: ['neighbours'],
  explains: [
    'conflicting-conditions',
    'unhealthy-dependency',
    'spec-not-applied',
    'stuck-progress',
  ],
  check(context, grace) {
    const { facts, now } = context;
    const { status } = facts;
    const counts = facts.counts ?? countMembers(context);
    if (!counts) return quiet('It does not count members.');
    if (counts.ready >= counts.desired)
      return quiet('It has all the ready members that it promises.');
    if (status.state === 'suspended' || status.state === 'deleting')
      return quiet(`It is ${status.state}.`);

    const members = membersOf(context, counts.desired);
    if (members.length === 0)
      return quiet(
        'It owns fewer members of a selected kind than it asks for, so it has room for more.',
      );

    const stuck = members.flatMap((member) => {
      const failed = failedSince(member);
      const findings = context.neighbourhood.findingsOf(member);
      const stuckSince = earliest(
        findings.filter(({ rule }) => STUCK.includes(rule)).map((finding) => finding.since),
      );
      const since =
        stuckSince ?? (failed !== undefined && failed + grace <= now ? failed : undefined);
      return since === undefined ? [] : [{ member, since }];
    });
    const since = earliest(stuck.map((entry) => entry.since));
    const [first] = stuck;
    if (!first || since === undefined) {
      const failed = earliest(members.map(failedSince));
      const why = 'None of its members is stuck.';
      return failed === undefined ? quiet(why) : notYet(why, failed + grace);
    }
    if (members.length - stuck.length >= counts.desired)
      return quiet('It is replacing its stuck members.');

    const { kind } = first.member.key;
    const holders =
      stuck.length > 1
        ? `${stuck.length} stuck ${kind} resources hold their places`
        : `one stuck ${kind} holds its place`;
    const details = stuck
      .slice(0, NAMED_IN_EVIDENCE)
      .map(({ member: { key, state }, since: at }) => ({
        source: 'reference' as const,
        at,
        text: `${displayName(key)} reports ${state?.facts.status.claim.text}`,
        needs: rightToRead(key),
      }));
    const count = {
      source: 'status' as const,
      at: since,
      text: `${counts.field}: ${counts.ready}`,
    };
    const summary = `Has ${counts.ready} of ${counts.desired} members ready and makes no more: ${holders}`;
    return fire({
      severity: counts.ready === 0 ? 'critical' : undefined,
      summary,
      since,
      dueAt: since,
      evidence: [count, ...details],
      command: getSelf(context),
      grounds: declared('its count of ready members, and the statuses of those that it owns'),
    });
  },
};
