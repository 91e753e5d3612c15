import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { Snapshots } from '@/components/share/snapshot/snapshots';

export const metadata: Metadata = { title: 'Snapshots' };

export default function SnapshotsPage(): ReactNode {
  return <Snapshots />;
}
