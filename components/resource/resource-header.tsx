import Link from 'next/link';
import type { ReactNode } from 'react';
import type { ResourceDetail } from '@/lib/api/resource';
import { resourcesPath } from '@/lib/links';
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
    <div className="flex items-start gap-4">
      <div className="min-w-0 flex-1">
        <h1 className="text-xl font-semibold tracking-tight wrap-anywhere">
          <span className="font-normal text-muted">{kind}</span> {name}
        </h1>
        <nav aria-label="Where it is" className="flex flex-wrap gap-x-4 text-xs leading-6">
          {crumbs.map(({ what, label, filter }) => (
            <Link key={what} href={resourcesPath(filter)} className="group min-w-0 wrap-anywhere">
              <span className="text-faint">{what}</span>{' '}
              <span className="group-hover:underline">{label}</span>
            </Link>
          ))}
        </nav>
      </div>
      <div className="flex items-center gap-2">{actions}</div>
    </div>
  );
}
