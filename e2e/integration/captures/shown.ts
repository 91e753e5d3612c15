import type { CrosscheckProcess } from '../../lab/crosscheck-process';
import type { ActivityList, ObjectAt, ResourceList, Timeline } from '@/lib/api/resource';

interface Reads {
  resources(): Promise<ResourceList>;
  timeline(id: string): Promise<Timeline>;
  activity(id: string): Promise<ActivityList>;
  object(id: string, revision: number): Promise<ObjectAt>;
}

/** All that is shown of each resource, less what names its source: an export's is another. */
export async function shownOf(reads: Reads): Promise<object[]> {
  const shown: object[] = [];
  for (const { id, source, cluster, ...resource } of (await reads.resources()).resources) {
    const { now, ...timeline } = await reads.timeline(id);
    const findings = timeline.findings.map(({ resource, ...finding }) => finding);
    const objects = await Promise.all(
      timeline.revisions.map(async ({ number }) => (await reads.object(id, number)).object),
    );
    const activity = await reads.activity(id);
    shown.push({ resource, timeline: { ...timeline, findings }, activity, objects });
  }
  return shown;
}

export function shownBy(crosscheck: CrosscheckProcess, filter = ''): Promise<object[]> {
  return shownOf({
    resources: () => crosscheck.get(`resources?sort=kind&deleted=true&limit=1000&${filter}`),
    timeline: (id) => crosscheck.get(`resources/${id}/timeline`),
    activity: (id) => crosscheck.get(`resources/${id}/activity`),
    object: (id, revision) => crosscheck.get(`resources/${id}/object?revision=${revision}`),
  });
}
