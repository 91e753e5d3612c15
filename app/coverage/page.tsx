import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { Coverage } from '@/components/coverage/coverage';

export const metadata: Metadata = { title: 'Coverage' };

export default function CoveragePage(): ReactNode {
  return <Coverage />;
}
