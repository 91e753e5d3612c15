'use client';

import { QueryClientProvider } from '@tanstack/react-query';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { createQueryClient } from '@/components/api/request';
import { PreferencesProvider } from '@/components/ui/preferences';
import type { Preferences } from '@/lib/dashboard/preferences';

interface Props {
  preferences: Preferences;
  children: ReactNode;
}

export function Providers({ preferences, children }: Props): ReactNode {
  const [client] = useState(createQueryClient);
  return (
    <QueryClientProvider client={client}>
      <NuqsAdapter><PreferencesProvider initial={preferences}>{children}</PreferencesProvider></NuqsAdapter>
    </QueryClientProvider>
  );
}
