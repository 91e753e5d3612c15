import type { Metadata } from 'next';
import { notFound } from 'next/navigation';
import { cache } from 'react';
import type { ReactNode } from 'react';
import { PreviewTags } from '@/components/share/preview-tags';
import { SnapshotScreen } from '@/components/share/snapshot/snapshot-screen';
import { absoluteUrl, snapshotPath } from '@/lib/dashboard/links';
import { subjectOf } from '@/lib/share/report';
import { readSnapshotReport } from '@/server/share/read-report';
import { currentReader } from '@/server/web/current-reader';

interface Props {
  params: Promise<{ id: string }>;
}

const readReport = cache(async (id: string) => {
  return (await readSnapshotReport(await currentReader(), id)) ?? notFound();
});

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: `Snapshot of ${subjectOf(await readReport((await params).id))}` };
}

export default async function SnapshotPage({ params }: Props): Promise<ReactNode> {
  const { id } = await params;
  const report = await readReport(id);
  const url = absoluteUrl((await currentReader()).baseUrl, snapshotPath(id));
  return (
    <>
      <PreviewTags report={report} url={url} pictureUrl={`${url}/preview.png`} />
      <SnapshotScreen id={id} />
    </>
  );
}
