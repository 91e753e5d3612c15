import { useMemo } from 'react';
import type { AxisControls } from '@/components/timeline/axis-controls';
import type { Time } from '@/lib/model/time';
import type { Chart } from '@/lib/timeline/chart';
import { revisionOf } from '@/lib/timeline/cursor';
import {
  defaultRange,
  rangeAround,
  rangeLimits,
  rangeOfView,
  wholeRange,
} from '@/lib/timeline/default-range';
import type { KeyedEvidence } from '@/lib/timeline/evidence-key';
import { contains, keepWithin, reveal } from '@/lib/timeline/range';
import type { TimeRange } from '@/lib/timeline/range';
import type { View } from '@/lib/timeline/view';
import type { Shown } from './live-resource';
import { useResourceView } from './view-context';

export interface PageAxis extends AxisControls {
  /** `meant` selects something at that time, such as a revision or a piece of evidence. */
  setCursor(cursor: Time | undefined, meant?: View): void;
  /** Moves the cursor to a piece of evidence, and points the link at it. */
  select(evidence: KeyedEvidence): void;
}

interface Subject {
  resource: Pick<Shown['resource'], 'deletedAt'>;
  timeline: Pick<Shown['timeline'], 'revisions'>;
  now: Time;
}

/** The default range shows the `incident` or, without one, the latest that the chart has. */
export function useAxis(
  chart: Chart,
  { resource, timeline, now }: Subject,
  incident?: TimeRange,
): PageAxis {
  const { deletedAt } = resource;
  const { view, change } = useResourceView();
  const end = deletedAt ? Date.parse(deletedAt) : now;
  const fitted = useMemo(
    () => (incident ? rangeAround(incident, end) : defaultRange(chart, end)),
    [chart, end, incident],
  );
  const whole = useMemo(() => wholeRange(chart, now), [chart, now]);
  const range = useMemo(() => rangeOfView(view, fitted), [view, fitted]);

  function setCursor(cursor: Time | undefined, meant?: View): void {
    const isOffAxis = cursor !== undefined && !contains(range, cursor);
    const moved = isOffAxis && { range: reveal(range, cursor) };
    change({ cursor, revision: undefined, ...moved, ...meant });
  }

  return {
    range,
    whole,
    now,
    isPinned: view.range !== undefined,
    cursor: view.cursor,
    setRange(wanted) {
      if (wanted) return change({ range: keepWithin(wanted, rangeLimits(whole, wanted)) });
      const keepsCursor = view.cursor !== undefined && contains(fitted, view.cursor);
      change({ range: undefined, ...(!keepsCursor && { cursor: undefined, revision: undefined }) });
    },
    setCursor,
    select(evidence) {
      const revision = revisionOf(evidence, timeline.revisions);
      setCursor(Date.parse(evidence.at), { evidence: evidence.key, revision });
    },
  };
}
