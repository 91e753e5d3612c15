import type { Metadata } from 'next';
import { notFound } from 'next/navigation';
import { cache } from 'react';
import type { ReactNode } from 'react';
import { ProblemScreen } from '@/components/problem/problem-screen';
import { PreviewTags } from '@/components/share/preview-tags';
import { absoluteUrl, problemPath, withQuery } from '@/lib/dashboard/links';
import { headlineOfReport } from '@/lib/share/report';
import { readViewReport } from '@/server/share/read-report';
import { currentReader } from '@/server/web/current-reader';

interface Props {
  params: Promise<{ id: string }>;
}

const readReport = cache(async (problem: string) => {
  const report = await readViewReport(await currentReader(), { problem });
  return report.type === 'view' && report.problems.length > 0 ? report : notFound();
});

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: headlineOfReport(await readReport((await params).id)).sentence };
}

export default async function ProblemPage({ params }: Props): Promise<ReactNode> {
  const { id } = await params;
  const { baseUrl } = await currentReader();
  return (
    <>
      <PreviewTags
        report={await readReport(id)}
        url={absoluteUrl(baseUrl, problemPath(id))}
        pictureUrl={absoluteUrl(baseUrl, withQuery('/resources/preview.png', { problem: id }))}
      />
      <ProblemScreen id={id} />
    </>
  );
}
