import type { Source } from '@/lib/api/overview';
import type { AlertStore } from '@/server/store/alerts/alert-store';
import type { Fate } from '@/server/store/alerts/fates';
import type { Resolution, Told } from './alert';
import type { Step } from './planner';

/** Fixed only if every one of its findings is. */
function ofProblem({ findings }: Told, known: Map<number, Fate>): Resolution {
  const fates = new Set(findings.map((id) => known.get(id) ?? 'unobserved'));
  if (fates.has('open')) return 'moved';
  if (fates.has('muted')) return 'muted';
  return fates.has('unobserved') ? 'unobserved' : 'fixed';
}

function ofStaleSource({ alert }: Told, sources: Source[]): Resolution {
  const source = sources.find(({ key }) => key === alert.source);
  if (!source) return 'unobserved';
  return source.state === 'live' ? 'fixed' : 'moved';
}

export async function closingSteps(
  ended: Told[],
  sources: Source[],
  store: Pick<AlertStore, 'fates'>,
): Promise<Step[]> {
  if (ended.length === 0) return [];
  const fates = await store.fates(ended.flatMap(({ findings }) => findings));
  return ended.map((told) => {
    const resolution = told.alert.rule ? ofProblem(told, fates) : ofStaleSource(told, sources);
    return { event: { type: 'closed', told, resolution }, writes: [[told.alert.id, undefined]] };
  });
}
