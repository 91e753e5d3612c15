'use client';

import { QueryClientProvider } from '@tanstack/react-query';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { createQueryClient } from '@/components/api/request';
import { DialogHost } from '@/components/ui/dialog';
import { PreferencesProvider } from '@/components/ui/preferences';
import type { Preferences } from '@/lib/dashboard/preferences';
import { UrlAdapter } from './url-adapter';

interface Props {
  preferences: Preferences;
  children: ReactNode;
}

export function Providers({ preferences, children }: Props): ReactNode {
  const [client] = useState(createQueryClient);
  return (
    <QueryClientProvider client={client}>
      <UrlAdapter>
        <PreferencesProvider initial={preferences}>
          <DialogHost>{children}</DialogHost>
        </PreferencesProvider>
      </UrlAdapter>
    </QueryClientProvider>
  );
}
