import clsx from 'clsx';
import { CircleCheck, Cpu, Pencil, Trash2, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSeveralClusters } from '@/components/api/queries';
import { Badge } from '@/components/ui/badge';
import { RowLink } from '@/components/ui/row-link';
import { Timestamp } from '@/components/ui/time';
import type { ClusterChange } from '@/lib/api/problem';
import { controllerPath, resourcePath } from '@/lib/dashboard/links';
import { labelOf } from '@/lib/problems/tree';
import { formatView } from '@/lib/timeline/view';
import { ROW_LAYOUT } from './change-row';

const LOOKS = {
  edit: { icon: Pencil, label: 'Edited', colour: 'text-accent' },
  reference: { icon: Trash2, label: 'Removed', colour: 'text-accent' },
  controller: { icon: Cpu, label: 'Controller', colour: 'text-accent' },
  began: { icon: TriangleAlert, label: 'Began', colour: 'text-bad' },
  ended: { icon: CircleCheck, label: 'Ended', colour: 'text-muted' },
};

export function ChangeIcon({
  type,
  className,
}: {
  type: ClusterChange['type'];
  className: string;
}): ReactNode {
  const { icon: Icon, label, colour } = LOOKS[type];
  return <Icon role="img" aria-label={label} className={clsx('size-3.5', colour, className)} />;
}

/** What a change is about, and the page that shows it. An edit opens at its diff. */
export function subjectOfChange(
  change: ClusterChange,
): { label: string; path: string } | undefined {
  const { type, at, resource, revision, controller } = change;
  if (controller)
    return { label: `Controller ${controller.name}`, path: controllerPath(controller.id) };
  if (!resource) return undefined;
  const view = formatView({
    cursor: Date.parse(at),
    revision,
    tab: revision ? 'changes' : undefined,
  });
  const label = type === 'reference' ? `Needed by ${labelOf(resource)}` : labelOf(resource);
  return { label, path: `${resourcePath(resource.id)}?${view}` };
}

export function ClusterChangeRow({ change }: { change: ClusterChange }): ReactNode {
  const severalClusters = useSeveralClusters();
  const subject = subjectOfChange(change);
  const { icon, label } = LOOKS[change.type];
  if (!subject) return null;
  return (
    <li className={ROW_LAYOUT}>
      <Timestamp at={change.at} clockOnly className="text-muted" />
      <div className="flex">
        <Badge icon={icon}>{label}</Badge>
      </div>
      <div className="min-w-0 max-sm:col-span-2">
        <RowLink href={subject.path} className="wrap-anywhere">
          {change.text}
        </RowLink>
        <p className="mt-0.5 text-xs text-muted wrap-anywhere">
          {subject.label}
          {severalClusters && ` in ${change.cluster}`}
        </p>
      </div>
    </li>
  );
}
