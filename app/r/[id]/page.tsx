import type { Metadata } from 'next';
import { notFound } from 'next/navigation';
import { cache } from 'react';
import type { ReactNode } from 'react';
import { ResourceScreen } from '@/components/resource/resource-screen';
import { PreviewTags } from '@/components/share/preview-tags';
import { absoluteUrl, resourcePath } from '@/lib/dashboard/links';
import { subjectOf } from '@/lib/share/report';
import { formatView, parseView } from '@/lib/timeline/view';
import { readResourceReport, readVerdictReport } from '@/server/share/read-report';
import { currentReader } from '@/server/web/current-reader';

interface Props {
  params: Promise<{ id: string }>;
  searchParams: Promise<Record<string, string>>;
}

const readReport = cache(async (id: string) => {
  return (await readVerdictReport(await currentReader(), id)) ?? notFound();
});

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: subjectOf(await readReport((await params).id)) };
}

export default async function ResourcePage({ params, searchParams }: Props): Promise<ReactNode> {
  const { id } = await params;
  const reader = await currentReader();
  const view = parseView(new URLSearchParams(await searchParams).toString());
  // A link to evidence may point at a finding that has closed, which only the history has.
  const linked = view.evidence && (await readResourceReport(reader, id, view));
  const report = linked || (await readReport(id));
  const url = absoluteUrl(reader.baseUrl, resourcePath(id));
  const query = formatView(view) && `?${formatView(view)}`;
  return (
    <>
      <PreviewTags report={report} url={url + query} pictureUrl={`${url}/preview.png${query}`} />
      <ResourceScreen id={id} />
    </>
  );
}
