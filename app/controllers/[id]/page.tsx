import type { Metadata } from 'next';
import { notFound } from 'next/navigation';
import { cache } from 'react';
import type { ReactNode } from 'react';
import { ControllerView } from '@/components/controllers/controller-view';
import { qualifiedName } from '@/lib/text/wording';
import { currentReader } from '@/server/web/current-reader';

interface Props {
  params: Promise<{ id: string }>;
}

const findController = cache(async (id: string) => {
  const { store, scope } = await currentReader();
  return (await store.controller(scope, decodeURIComponent(id))) ?? notFound();
});

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: `Controller ${qualifiedName(await findController((await params).id))}` };
}

export default async function ControllerPage({ params }: Props): Promise<ReactNode> {
  const { id } = await findController((await params).id);
  return <ControllerView id={id} />;
}
