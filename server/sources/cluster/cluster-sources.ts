import type { ClusterOptions } from '@/server/config/config';
import type { LiveSource } from '@/server/sources/source';
import { kubeconfigFiles, runsInPod } from './kubeconfig-files';
import { DEFAULT_TUNING } from './tuning';
import type { Tuning } from './tuning';

/** Whether the user means a cluster. A broken kubeconfig counts: it gets an error, not the demo. */
export function hasKubeconfig(options: Pick<ClusterOptions, 'kubeconfig' | 'contexts'>): boolean {
  const hasFiles = kubeconfigFiles(options.kubeconfig).length > 0;
  return hasFiles || options.contexts.length > 0 || runsInPod();
}

/** One source for each context. None connects before it is started. */
export async function createClusterSources(
  options: ClusterOptions,
  overrides: Partial<Tuning> = {},
): Promise<LiveSource[]> {
  // Loaded late, because the web thread imports this file only for `hasKubeconfig`.
  const { findTargets } = await import('./cluster-targets');
  const { ClusterSource } = await import('./cluster-source');
  const tuning = { ...DEFAULT_TUNING, ...overrides };
  return findTargets(options, tuning).map((target) => new ClusterSource(target, options, tuning));
}
