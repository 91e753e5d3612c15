import Link from 'next/link';
import type { ReactNode } from 'react';
import type { ResourceDetail } from '@/lib/api/resource';
import { resourcesPath } from '@/lib/dashboard/links';
import { kindName } from '@/lib/model/kube';

interface Props {
  resource: ResourceDetail;
  actions: ReactNode;
}

export function ResourceHeader({ resource, actions }: Props): ReactNode {
  const { cluster, group, kind, namespace, name } = resource;
  const crumbs = [
    { what: 'Cluster', label: cluster, filter: { cluster } },
    ...(namespace ? [{ what: 'Namespace', label: namespace, filter: { cluster, namespace } }] : []),
    { what: 'Kind', label: kindName(resource), filter: { cluster, group, kind } },
  ];
  return (
    <div className="grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-3">
      <h1 className="text-lg font-semibold tracking-tight wrap-anywhere sm:text-xl">
        <span className="font-normal text-muted">{kind}</span> {name}
      </h1>
      <div className="flex items-center gap-2 self-start">{actions}</div>
      <nav aria-label="Where it is" className="col-span-2 flex flex-wrap gap-x-4 text-xs leading-6">
        {crumbs.map(({ what, label, filter }) => (
          <Link key={what} href={resourcesPath(filter)} className="group min-w-0 wrap-anywhere">
            <span className="text-faint">{what}</span>{' '}
            <span className="group-hover:underline">{label}</span>
          </Link>
        ))}
      </nav>
    </div>
  );
}
