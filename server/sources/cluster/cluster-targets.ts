import type { ClusterOptions } from '@/server/config/config';
import type { SourceIdentity } from '@/server/sources/source';
import { UserError } from '@/server/common/user-error';
import { ApiClient } from './client/api-client';
import { loadContext } from './client/kubeconfig';
import { identityOf } from './cluster-identity';
import type { Tuning } from './tuning';

export interface ClusterTarget {
  identity: SourceIdentity;
  client: ApiClient;
  /** The context's namespace. */
  home: string;
}

function refuseRepeats(what: string, names: string[]): void {
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated !== undefined) throw new UserError(`the ${what} "${repeated}" is given twice`);
}

/** The clusters that the options name. Nothing is connected yet. */
export function findTargets(options: ClusterOptions, tuning: Tuning): ClusterTarget[] {
  const { kubeconfig, contexts, clusterNames, namespaces, selection, logs } = options;
  const wanted = contexts.length > 0 ? contexts : [undefined];
  refuseRepeats('context', contexts);
  if (clusterNames.length > wanted.length) {
    throw new UserError('there are more cluster names than contexts: give one for each --context');
  }

  const targets = wanted.map((name, index): ClusterTarget => {
    const context = loadContext(kubeconfig, name);
    const cluster = clusterNames[index] || (context.name ?? 'in-cluster');
    return {
      identity: {
        ...identityOf(context, cluster),
        flags: { namespaces, selection, logs },
      },
      client: new ApiClient(context, () => loadContext(kubeconfig, context.name), tuning),
      home: context.namespace,
    };
  });
  refuseRepeats(
    'cluster name',
    targets.map(({ identity }) => identity.cluster),
  );
  return targets;
}
