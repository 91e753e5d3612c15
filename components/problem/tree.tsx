import clsx from 'clsx';
import { CircleCheck, CornerDownRight, OctagonAlert } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Fold } from '@/components/ui/fold';
import { StateBadge } from '@/components/ui/badge';
import { Panel } from '@/components/ui/panel';
import type { TreeRow } from '@/lib/api/problem';
import type { ResourceName } from '@/lib/api/resource';
import { resourcePath } from '@/lib/dashboard/links';
import { labelOf, spansClusters } from '@/lib/problems/tree';
import { formatCount } from '@/lib/text/wording';

/** Deeper rows are not indented further, or a phone would have no room left for their words. */
const DEEPEST_INDENT = 6;

function ResourceLink({ resource }: { resource: ResourceName }): ReactNode {
  return (
    <Link href={resourcePath(resource.id)} prefetch={false} className="hover:underline">
      {labelOf(resource)}
    </Link>
  );
}

const isFolded = ({ type, count, resources }: TreeRow): boolean =>
  resources.length > 0 && (count > 1 || type === 'healthy');

function Name({ row, children }: { row: TreeRow; children?: ReactNode }): ReactNode {
  const { type, label, resources, count } = row;
  const [first] = resources;
  const isQuiet = type === 'healthy' || type === 'repeat';
  const look = isQuiet ? 'text-muted' : 'font-medium';
  if (!isFolded(row)) {
    return (
      <p className="py-1">
        <span className={clsx(look, 'mr-1')}>
          {first ? <ResourceLink resource={first} /> : label}
        </span>{' '}
        {children}
      </p>
    );
  }
  const summary = (
    <>
      <span className={clsx(look, 'mr-1')}>{label}</span> {children}
    </>
  );
  return (
    <Fold summary={summary}>
      <ul className="grid gap-1.5">
        {resources.map((resource) => (
          <li key={resource.id}>
            <ResourceLink resource={resource} />
          </li>
        ))}
        {count > resources.length && (
          <li className="text-faint">and {formatCount(count - resources.length)} more</li>
        )}
      </ul>
    </Fold>
  );
}

interface RowProps {
  row: TreeRow;
  isClosed: boolean;
  showsCluster: boolean;
}

function Row({ row, isClosed, showsCluster }: RowProps): ReactNode {
  const { type, depth, label, text, reported, resources } = row;
  return (
    <li
      aria-level={depth + 1}
      className="flex gap-1.5 wrap-anywhere"
      style={{ paddingLeft: `${Math.max(0, Math.min(depth, DEEPEST_INDENT) - 1) * 1.25}rem` }}
    >
      {depth > 0 && <CornerDownRight aria-hidden className="mt-1.5 size-3.5 shrink-0 text-faint" />}
      {type === 'blocker' ? (
        <p
          className={clsx(
            'my-1 flex gap-1.5 rounded-md px-2 py-1 font-medium',
            isClosed ? 'bg-sunken' : 'bg-bad-soft text-bad',
          )}
        >
          <OctagonAlert aria-hidden className="mt-[3px] size-3.5 shrink-0" /> {label}
        </p>
      ) : (
        <div className="min-w-0 flex-1">
          <Name row={row}>
            <span className="inline-flex items-center gap-2 align-top text-xs text-faint">
              {showsCluster && resources[0] && `in ${resources[0].cluster}`}
              {type === 'repeat' && ' (shown above)'}
              {type === 'healthy' && (
                <CircleCheck aria-hidden className="my-[3px] size-3.5 text-good" />
              )}
              {/* A green badge on an affected resource would repeat the claim that its sentence disputes. */}
              {reported && (isClosed || reported !== 'ready' || type !== 'affected') && (
                <StateBadge state={reported} plain />
              )}
            </span>
          </Name>
          {text && (
            <p
              className={clsx(
                '-mt-0.5 mb-1 line-clamp-4 text-xs text-muted',
                isFolded(row) && 'pl-5.5',
              )}
            >
              {text}
            </p>
          )}
        </div>
      )}
    </li>
  );
}

interface TreeProps {
  tree: TreeRow[];
  isClosed: boolean;
  note: string;
  actions?: ReactNode;
}

export function Tree({ tree, isClosed, note, actions }: TreeProps): ReactNode {
  const showsCluster = spansClusters(tree);
  return (
    <Panel
      title={isClosed ? 'What was affected' : 'What is affected'}
      note={note}
      actions={actions}
    >
      <ul aria-label="Affected resources" className="px-4 py-2">
        {tree.map((row, index) => (
          <Row
            key={`${index} ${row.type}`}
            row={row}
            isClosed={isClosed}
            showsCluster={showsCluster}
          />
        ))}
      </ul>
    </Panel>
  );
}
