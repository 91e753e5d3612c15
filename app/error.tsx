'use client';

import type { ReactNode } from 'react';
import { PageHeader, Panel } from '@/components/ui/panel';
import { ErrorState } from '@/components/ui/states';

export default function ErrorPage({ error }: { error: Error }): ReactNode {
  return (
    <>
      <PageHeader title="Something went wrong" />
      <Panel>
        <ErrorState
          title="This page could not be shown"
          error={error}
          onRetry={() => location.reload()}
        />
      </Panel>
    </>
  );
}
