import type { FaultProxy, ProxiedRequest } from '../../lab/control-plane/fault-proxy';

type Mend = () => void;

export const isFor =
  (plural: string) =>
  ({ path }: ProxiedRequest): boolean =>
    path.includes(`/${plural}`);

/** Answers every request for a kind with an error, its open watch included. */
export function breakKind(proxy: FaultProxy, plural: string, status: number): Mend {
  const mend = proxy.inject({ when: isFor(plural), status });
  for (const request of proxy.requests.filter(isFor(plural))) {
    if (request.isOpen && request.isAnswered) request.end();
  }
  return mend;
}

function breakLink(proxy: FaultProxy, how: 'cut' | 'refuse'): Mend {
  proxy.link[how]();
  return () => proxy.link.restore();
}

function failAll(proxy: FaultProxy, status: number): Mend {
  const mend = proxy.inject({ when: () => true, status });
  proxy.endWatches();
  return mend;
}

/** Every watch is too old to resume, so that what changed can only be learnt from a new list. */
function expireWatches(proxy: FaultProxy): Mend {
  const mend = proxy.inject({ when: ({ isWatch }) => isWatch, status: 410 });
  proxy.endWatches();
  return mend;
}

/** Each starts a fault, and returns how to end it. */
export const FAULTS: Record<string, (proxy: FaultProxy) => Mend> = {
  'connections cut': (proxy) => breakLink(proxy, 'cut'),
  'connections refused': (proxy) => breakLink(proxy, 'refuse'),
  '410 for every watch': expireWatches,
  '429 for everything': (proxy) => failAll(proxy, 429),
  '503 for everything': (proxy) => failAll(proxy, 503),
  '500 for Widgets': (proxy) => breakKind(proxy, 'widgets', 500),
  '404 for Secrets': (proxy) => breakKind(proxy, 'secrets', 404),
  '500 for Pods and their logs': (proxy) => breakKind(proxy, 'pods', 500),
};
