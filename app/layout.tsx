import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './globals.css';
import type { Metadata } from 'next';
import { cookies } from 'next/headers';
import type { ReactNode } from 'react';
import { Providers, Shell } from '@/components/shell/shell';
import { readPreferences } from '@/lib/dashboard/preferences';

// Every response has its own nonce, so no page can be rendered ahead of time.
export const dynamic = 'force-dynamic';

export const metadata: Metadata = {
  title: { default: 'Crosscheck', template: '%s · Crosscheck' },
  description: 'Shows which Kubernetes custom resources are not telling the truth',
};

export default async function RootLayout(props: { children: ReactNode }): Promise<ReactNode> {
  const jar = await cookies();
  const preferences = readPreferences((name) => jar.get(name)?.value);
  return (
    <html lang="en" data-theme={preferences.theme}>
      <body>
        <Providers preferences={preferences}>
          <Shell>{props.children}</Shell>
        </Providers>
      </body>
    </html>
  );
}
