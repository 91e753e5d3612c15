import type { ReactNode } from 'react';
import { PreviewTags } from '@/components/share/preview-tags';
import { decodeView, encodeView, filterOf } from '@/lib/dashboard/browse-view';
import { absoluteUrl } from '@/lib/dashboard/links';
import { readViewReport } from '@/server/share/read-report';
import { currentReader } from '@/server/web/current-reader';

export interface ViewPageProps {
  searchParams: Promise<Record<string, string>>;
}

/** What a chat shows for a link to the filtered page at `path`. */
export async function ViewPreview({
  path,
  searchParams,
}: ViewPageProps & { path: string }): Promise<ReactNode> {
  const view = decodeView(new URLSearchParams(await searchParams).toString());
  const filter = filterOf(view);
  const reader = await currentReader();
  // The page itself reports a filter that the store refuses, such as a broken label selector.
  const report = await readViewReport(reader, filter).catch(() => undefined);
  if (!report) return null;
  return (
    <PreviewTags
      report={report}
      url={absoluteUrl(reader.baseUrl, path + encodeView(view))}
      pictureUrl={absoluteUrl(reader.baseUrl, `/resources/preview.png${encodeView(filter)}`)}
    />
  );
}
