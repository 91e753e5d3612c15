import type { ReactNode } from 'react';
import { useKinds } from '@/components/api/queries';
import { tallyKinds } from '@/lib/dashboard/kind-tally';
import type { KindTally } from '@/lib/dashboard/kind-tally';
import { kindName } from '@/lib/model/kube';
import { ChoiceFilter } from './choice-filter';
import { useView } from './use-view';

export function KindFilter(): ReactNode {
  const [{ group = '', kind }, changeView] = useView();
  const kinds = tallyKinds(useKinds().data ?? []);
  const hasNamesake = (tally: KindTally): boolean =>
    kinds.some((other) => other.kind === tally.kind && other !== tally);

  function choose(id: string | undefined): void {
    const chosen = kinds.find((tally) => tally.id === id);
    changeView({ group: chosen?.group, kind: chosen?.kind });
  }

  return (
    <ChoiceFilter
      label="Kind"
      value={kind && kindName({ group, kind })}
      choices={kinds.map((tally) => [tally.id, hasNamesake(tally) ? tally.id : tally.kind])}
      onChange={choose}
    />
  );
}
