import type { Metadata } from 'next';
import type { Filter } from '@/lib/api/queries';
import { decodeView, describeFilter, filterOf } from '@/lib/browse-view';
import { withQuery } from '@/lib/links';
import { counted } from '@/lib/wording';
import { currentReader } from './current-reader';

type SearchParams = Record<string, string | string[] | undefined>;
type Page = 'Overview' | 'Resources';

export interface ViewPageProps {
  searchParams: Promise<SearchParams>;
}

function filterIn(params: SearchParams): Filter {
  const firsts = Object.entries(params).map(([name, value]) => [name, [value].flat()[0]] as const);
  return filterOf(decodeView(withQuery('', Object.fromEntries(firsts))));
}

async function summarise(page: Page, filter: Filter): Promise<{ count: string; worst?: string }> {
  const { store, scope } = await currentReader();
  const inbox = await store.inbox(scope, { ...filter, limit: 3 });
  const worst = inbox.problems.map(({ title }) => title).join(' · ');
  if (page === 'Overview') return { count: counted(inbox.total, 'problem'), worst };
  const { total } = await store.resources(scope, { ...filter, sort: 'worst', limit: 1 });
  return { count: counted(total, 'resource'), worst };
}

/** The tab's title, and what a chat shows for a link to a filtered page. */
export async function viewPreview(page: Page, props: ViewPageProps): Promise<Metadata> {
  const filter = filterIn(await props.searchParams);
  const about = describeFilter(filter);
  // The page itself reports a filter that the store refuses, such as a broken label selector.
  const summary = await summarise(page, filter).catch(() => undefined);
  const title = [summary?.count ?? page, about].filter(Boolean).join(': ');
  return {
    title: { absolute: `${page} · Crosscheck` },
    openGraph: { siteName: 'Crosscheck', title, description: summary?.worst },
  };
}
