import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { Changes } from '@/components/changes/changes';

export const metadata: Metadata = { title: 'Changes' };

export default function ChangesPage(): ReactNode {
  return <Changes />;
}
