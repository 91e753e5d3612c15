import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { Mutes } from '@/components/mutes/mutes';

export const metadata: Metadata = { title: 'Mutes' };

export default function MutesPage(): ReactNode {
  return <Mutes />;
}
