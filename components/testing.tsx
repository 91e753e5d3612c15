// Renders a screen as the app does, against an API that answers from a table. A test file that uses
// this begins with `// @vitest-environment happy-dom`.
import { QueryClientProvider } from '@tanstack/react-query';
import { act, cleanup, configure, render } from '@testing-library/react';
import { AppRouterContext } from 'next/dist/shared/lib/app-router-context.shared-runtime';
import { NuqsTestingAdapter } from 'nuqs/adapters/testing';
import type { ReactNode } from 'react';
import { onTestFinished, vi } from 'vitest';
import { createQueryClient } from '@/components/api/request';
import { DialogHost } from '@/components/ui/dialog';
import type { KindSummary, Problem, Session, Source } from '@/lib/api/overview';
import type { FrozenResource } from '@/lib/api/snapshots';
import { at, testContent } from '@/lib/share/test-content';

// Waits end as soon as their condition holds, so this only gives a busy machine time.
configure({ asyncUtilTimeout: 20_000 });

/** By route, such as `kinds` or `POST mutes`: the answer, or a function that gives it. */
type Answers = Record<string, unknown>;

interface Rendered {
  /** Each request that changes something. */
  writes: { route: string; body: unknown }[];
  /** The page's query string, as it was last written. */
  query(): URLSearchParams;
  /** Where the router was last sent. */
  destination(): unknown;
  /** Changes some answers, and fetches everything again, as the stream would have the page do. */
  update(answers: Answers): Promise<void>;
}

const SESSION: Session = {
  version: '0.0.0',
  mode: 'live',
  notice: null,
  publicUrl: null,
  user: null,
  admin: true,
  unverified: [],
  signOutUrl: null,
  anonymousLinks: [],
};

export function testSource(source: Partial<Source> = {}): Source {
  const times = { since: at(0), now: at(60) };
  const rest = { why: null, unread: [], warnings: [], resources: 1, selection: null, upload: null };
  return {
    key: 's1',
    cluster: 'prod',
    type: 'cluster',
    state: 'live',
    ready: true,
    ...times,
    ...rest,
    ...source,
  };
}

type Counts = Partial<KindSummary['counts']>;

export function testKind(
  counts: Counts,
  kind: Partial<Omit<KindSummary, 'pending'>> & { pending?: Counts } = {},
): KindSummary {
  const none = { failed: 0, progressing: 0, deleting: 0, unknown: 0, suspended: 0, ready: 0 };
  return {
    source: 's1',
    cluster: 'prod',
    group: 'example.com',
    kind: 'Widget',
    plural: 'widgets',
    selected: true,
    custom: true,
    state: 'listed',
    why: null,
    controllerId: null,
    controllerWhy: null,
    configuration: 0,
    withFindings: 0,
    history: [],
    total: Object.values(counts).reduce((sum, count) => sum + count, 0),
    ...kind,
    counts: { ...none, ...counts },
    pending: { ...none, ...kind.pending },
  };
}

export function testProblem(problem: Partial<Problem> = {}): Problem {
  return {
    id: 'p1',
    type: 'finding',
    rule: 'error-logs',
    severity: 'critical',
    title: 'Its controller logs errors',
    since: at(30),
    count: 1,
    dependants: 0,
    longstanding: false,
    resources: [testContent().resource],
    ...problem,
  };
}

/** The answers that a resource's page asks for. */
export function resourceAnswers({ resource, timeline, activity }: FrozenResource): Answers {
  const route = `resources/${resource.id}`;
  return {
    [route]: resource,
    [`${route}/timeline`]: timeline,
    [`${route}/activity`]: { activity, total: activity.length, restricted: 0 },
  };
}

export function renderScreen(screen: ReactNode, given: Answers = {}, query = ''): Rendered {
  const answers: Answers = {
    session: SESSION,
    sources: { sources: [testSource()] },
    kinds: { kinds: [] },
    controllers: { controllers: [] },
    inbox: { problems: [], total: 0, muted: 0 },
    resources: { resources: [], total: 0, next: null },
    ...given,
  };
  const writes: Rendered['writes'] = [];
  vi.stubGlobal('fetch', async (address: string, { method = 'GET', body }: RequestInit = {}) => {
    const { pathname, searchParams } = new URL(address, 'http://localhost');
    const route = `${method} ${pathname}`.replace('/api/v1/', '').replace('GET ', '');
    if (method !== 'GET') writes.push({ route, body: JSON.parse(String(body ?? null)) as unknown });
    const entry = answers[route];
    const answer: unknown = await (typeof entry === 'function' ? entry(searchParams) : entry);
    if (answer === undefined) return Response.json({ detail: `No ${route}` }, { status: 404 });
    return answer instanceof Response ? answer : Response.json(answer);
  });

  const client = createQueryClient();
  const go = vi.fn();
  const router = { push: go, replace: go, back: go, forward: go, refresh: go, prefetch: vi.fn() };
  let written = new URLSearchParams(query);
  render(
    <AppRouterContext value={{ ...router, bfcacheId: '' }}>
      <QueryClientProvider client={client}>
        <NuqsTestingAdapter
          hasMemory
          searchParams={query}
          onUrlUpdate={({ searchParams }) => (written = searchParams)}
        >
          <DialogHost>{screen}</DialogHost>
        </NuqsTestingAdapter>
      </QueryClientProvider>
    </AppRouterContext>,
  );
  onTestFinished(() => {
    cleanup();
    client.clear();
    vi.unstubAllGlobals();
  });
  return {
    writes,
    query: () => written,
    destination: (): unknown => go.mock.lastCall?.[0],
    async update(changed) {
      Object.assign(answers, changed);
      await act(() => client.invalidateQueries());
    },
  };
}
