import { BellOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { MuteForm } from '@/components/mutes/mute-form';
import type { MuteReach } from '@/components/mutes/mute-form';
import { Button } from '@/components/ui/button';
import { useShowDialog } from '@/components/ui/dialog';
import { useSession } from '@/components/api/queries';
import type { ProblemDetail } from '@/lib/api/problem';

/**
 * One may mute only what one may see, so for a signed-in reader the mute names what all the resources
 * have in common. Without sign-in it covers the whole problem, however that grows.
 */
function reachOf({ resources, total }: ProblemDetail): MuteReach {
  const shared = (field: 'cluster' | 'group' | 'kind' | 'namespace'): string | undefined => {
    const [only, ...others] = new Set(resources.map((resource) => resource[field]));
    return others.length === 0 && total === resources.length ? (only ?? undefined) : undefined;
  };
  return {
    cluster: shared('cluster'),
    namespace: shared('namespace'),
    group: shared('group'),
    kind: shared('kind'),
  };
}

export function MuteProblemButton({ problem }: { problem: ProblemDetail }): ReactNode {
  const show = useShowDialog();
  const isSignedIn = !!useSession().data?.user;
  const target = { problem: problem.id, ...(isSignedIn && reachOf(problem)) };
  const open = (): void =>
    show({
      title: 'Mute this problem',
      description:
        'It leaves the overview and sends no alerts. It is still checked, and keeps this page. If it comes back after a repair, that is a new problem.',
      content: (close) => (
        <MuteForm target={target} onDone={close}>
          <p className="line-clamp-3 rounded-md bg-sunken px-2.5 py-1.5 wrap-anywhere">
            {problem.title}
          </p>
        </MuteForm>
      ),
    });
  return (
    <Button icon={BellOff} onClick={open}>
      Mute
    </Button>
  );
}
