import clsx from 'clsx';
import Link from 'next/link';
import type { ComponentProps, ReactNode } from 'react';
import { Badge, ResourceState, SeverityBadge, StateBadge } from '@/components/ui/badge';
import { Panel } from '@/components/ui/panel';
import type { ApiOwned, Relative, ResourceDetail, ResourceName } from '@/lib/api/resource';
import { resourcePath } from '@/lib/dashboard/links';
import { leadingFinding } from '@/lib/share/headline';
import { counted, qualifiedName } from '@/lib/text/wording';

type ResourceLink = ResourceDetail['links'][number];

interface GraphNode {
  edge?: string;
  field?: string;
  target: Omit<ResourceName, 'id' | 'cluster'>;
  id?: string;
  state: ReactNode;
  note?: string;
}

const OUTGOING = { owner: 'Owned by', input: 'Reads', output: 'Writes' };
const INCOMING = { owner: 'Owns', input: 'Read by', output: 'Written by' };

function stateOf(
  relative: ComponentProps<typeof ResourceState>['resource'] & Pick<Relative, 'severity'>,
  isStale: boolean,
): ReactNode {
  return (
    <>
      <ResourceState plain resource={relative} isStale={isStale} />
      {relative.severity && <SeverityBadge severity={relative.severity} />}
    </>
  );
}

function presenceOf(link: ResourceLink, isStale: boolean): ReactNode {
  const { presence, optional, resource, missingKeys = [] } = link;
  if (presence === 'missing') {
    return optional ? <Badge>Absent, optional</Badge> : <Badge colour="bad">Missing</Badge>;
  }
  if (missingKeys.length > 0) {
    return (
      <Badge colour={optional ? 'neutral' : 'bad'}>
        {missingKeys.length > 1 ? 'Keys' : 'Key'} missing
      </Badge>
    );
  }
  if (resource) return stateOf(resource, isStale);
  if (presence === 'unchecked') return <Badge>Not checked</Badge>;
  return (
    <Badge plain colour={isStale ? 'neutral' : 'good'}>
      {isStale ? 'Existed' : 'Exists'}
    </Badge>
  );
}

/** Leaves out the namespace of a relative that is in the resource's own. */
function seenFrom({ namespace }: ResourceDetail, node: GraphNode): GraphNode {
  const isNeighbour = node.target.namespace === namespace;
  return isNeighbour ? { ...node, target: { ...node.target, namespace: null } } : node;
}

function linkNode(link: ResourceLink, isStale: boolean): GraphNode {
  const { relation, field, target, resource, missingKeys } = link;
  const note = missingKeys?.length
    ? `It exists, but has no key ${missingKeys.join(' or ')}.`
    : undefined;
  const state = presenceOf(link, isStale);
  return { edge: OUTGOING[relation], field, target, id: resource?.id, state, note };
}

function ownedNode({ key, reported, says }: ApiOwned, isStale: boolean): GraphNode {
  const state = <StateBadge plain state={reported} isStale={isStale} />;
  return { edge: 'Owns', target: key, state, note: says };
}

function Card({ node, isSelf }: { node: GraphNode; isSelf?: boolean }): ReactNode {
  const { edge, field, target, id, state, note } = node;
  const name = qualifiedName(target);
  return (
    <div
      className={clsx(
        'relative rounded-md border px-2.5 py-1.5 text-xs',
        isSelf ? 'border-accent/50 bg-accent-soft' : 'bg-surface',
      )}
    >
      <div className="flex flex-wrap items-center gap-x-2">
        <span className="mr-auto min-w-0 text-faint wrap-anywhere">
          {edge} <span className="font-medium text-muted">{target.kind}</span>
        </span>
        {state}
      </div>
      <p className="text-sm font-medium wrap-anywhere">
        {id ? (
          <Link className="link" href={resourcePath(id)}>
            {name}
          </Link>
        ) : (
          name
        )}
      </p>
      {note && <p className="text-muted wrap-anywhere">{note}</p>}
      {field && (
        <p title={field} className="truncate font-mono text-2xs text-faint">
          {field}
        </p>
      )}
    </div>
  );
}

/** A list of cards, each joined by a short line to one vertical line. */
function Branch({ nodes, side }: { nodes: GraphNode[]; side: 'above' | 'below' }): ReactNode {
  if (nodes.length === 0) return null;
  return (
    <ul aria-label={side === 'above' ? 'What it depends on' : 'What depends on it'}>
      {nodes.map((node, index) => (
        <li
          key={index}
          className={clsx(
            'relative ml-3 pl-4 before:absolute before:inset-y-0 before:left-0 before:border-l before:border-line-strong',
            'after:absolute after:top-1/2 after:left-0 after:w-4 after:border-t after:border-line-strong',
            side === 'above' ? 'pb-2 first:before:top-1/2' : 'pt-2 last:before:bottom-1/2',
          )}
        >
          <Card node={node} />
        </li>
      ))}
    </ul>
  );
}

/** Owners and inputs above the resource; what it owns, its outputs and its dependants below. */
export function Relations({
  resource,
  isStale,
}: {
  resource: ResourceDetail;
  isStale: boolean;
}): ReactNode {
  const { links, dependants, dependantCount, owned = [] } = resource;
  const linked = (wanted: ResourceLink['relation']): GraphNode[] =>
    links
      .filter(({ relation }) => relation === wanted)
      .map((link) => seenFrom(resource, linkNode(link, isStale)));
  const dependantNodes = dependants.map((target) => {
    const edge = INCOMING[target.relation];
    return seenFrom(resource, { edge, target, id: target.id, state: stateOf(target, isStale) });
  });
  const ownedNodes = owned.map((object) => seenFrom(resource, ownedNode(object, isStale)));
  const severity = leadingFinding(resource)?.severity ?? null;
  const unlisted = dependantCount - dependants.length;
  return (
    <Panel title="Related">
      <div className="p-4">
        <Branch side="above" nodes={[...linked('owner'), ...linked('input')]} />
        <Card
          isSelf
          node={{
            target: { ...resource, namespace: null },
            state: stateOf({ ...resource, severity }, isStale),
          }}
        />
        <Branch side="below" nodes={[...ownedNodes, ...linked('output'), ...dependantNodes]} />
        {unlisted > 0 && (
          <p className="mt-2 ml-7 text-xs text-faint">and {counted(unlisted, 'more dependant')}</p>
        )}
        {links.length + owned.length + dependantCount === 0 && (
          <p className="mt-3 text-xs text-faint">
            It names no other object, and nothing that is watched names it.
          </p>
        )}
      </div>
    </Panel>
  );
}
