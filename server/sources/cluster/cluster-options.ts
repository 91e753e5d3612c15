import type { Selection } from '@/lib/model/selection';

export interface ClusterOptions {
  /** A kubeconfig file. Without it: `KUBECONFIG`, `~/.kube/config`, then the pod's own account. */
  kubeconfig?: string;
  /** One source for each. Empty for the current context. */
  contexts: string[];
  /** Display names, in the order of `contexts`. A context's own name is the default. */
  clusterNames: string[];
  /** Where selected kinds are watched. Empty for every namespace. */
  namespaces: string[];
  selection: Selection;
  /** A label selector for the selected kinds. */
  selector?: string;
  /** Whether controllers' pod logs may be read. */
  logs: boolean;
}
