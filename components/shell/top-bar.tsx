import { useMutation } from '@tanstack/react-query';
import clsx from 'clsx';
import { EqualNot, Keyboard, LogOut, Search, Settings2, UserRound } from 'lucide-react';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useSignedOut } from '@/components/api/live-updates';
import type { Connection } from '@/components/api/live-updates';
import { useOnlyRetired, useSession, useSources } from '@/components/api/queries';
import { send } from '@/components/api/request';
import { buttonClass } from '@/components/ui/button';
import { KeyCap } from '@/components/ui/key-cap';
import { Menu } from '@/components/ui/menu';
import { InlineError } from '@/components/ui/states';
import { SOLID } from '@/components/ui/tones';
import { UploadButton } from '@/components/uploads/upload-button';
import type { Hue } from '@/lib/dashboard/hues';
import { COVERAGE_PATH, overviewPath } from '@/lib/dashboard/links';
import { usePreferenceChoices } from './use-preference-choices';
import { DESTINATIONS } from './use-shortcuts';
import type { Overlay } from './use-shortcuts';

function useFreshness(connection: Connection): [string, Hue] {
  const sources = useSources().data;
  const session = useSession().data;
  const retired = useOnlyRetired();
  if (connection.state === 'lost') return ['Disconnected', 'bad'];
  if (session?.unverified.length) return ['Incomplete', 'bad'];
  if (retired.length > 0 && sources?.length === 0) return ['Retired', 'warn'];
  if (session?.user && sources?.length === 0) return ['No access', 'neutral'];
  if (connection.state === 'connecting' || !sources?.length) return ['Connecting', 'neutral'];
  if (sources.some(({ state }) => state === 'stale')) return ['Stale', 'warn'];
  if (sources.some(({ ready }) => !ready)) return ['Reading', 'busy'];
  if (sources.every(({ state }) => state === 'capture')) return ['Capture', 'neutral'];
  if (sources.every(({ resources, warnings }) => resources === 0 && warnings.length > 0))
    return ['Nothing read', 'warn'];
  return ['Live', 'good'];
}

/** In one word, how far the page can be trusted to be current. */
function Freshness({ connection }: { connection: Connection }): ReactNode {
  const [word, colour] = useFreshness(connection);
  return (
    <Link href={COVERAGE_PATH} className={buttonClass({ variant: 'ghost' })}>
      <span aria-hidden className={clsx('size-2 rounded-full', SOLID[colour])} />
      {word}
    </Link>
  );
}

function PreferencesMenu({ onShowShortcuts }: { onShowShortcuts: () => void }): ReactNode {
  const help = { label: 'Keyboard shortcuts', icon: Keyboard, onSelect: onShowShortcuts };
  const groups = [...usePreferenceChoices(), { items: [help] }];
  return <Menu aria-label="Preferences" icon={Settings2} variant="ghost" groups={groups} />;
}

async function signOutTo(url: string): Promise<void> {
  await send('DELETE', 'session');
  location.assign(url);
}

function UserMenu(): ReactNode {
  const { user, signOutUrl } = useSession().data ?? {};
  const signOut = useMutation({ mutationFn: signOutTo });
  const isSignedOut = useSignedOut();
  if (!user || isSignedOut) return null;
  const label = `Signed in as ${user}`;
  const name = <span className="max-w-44 truncate max-lg:hidden">{user}</span>;
  const items = signOutUrl
    ? [{ label: 'Sign out', icon: LogOut, onSelect: () => signOut.mutate(signOutUrl) }]
    : [];
  return (
    <>
      <InlineError error={signOut.error} />
      <Menu variant="ghost" icon={UserRound} aria-label={label} groups={[{ label, items }]}>
        {name}
      </Menu>
    </>
  );
}

interface Props {
  connection: Connection;
  onOpen: (overlay: Overlay) => void;
}

function Navigation(): ReactNode {
  const pathname = usePathname();
  return (
    <nav
      aria-label="Pages"
      className="order-last flex w-full justify-between overflow-x-auto sm:justify-start sm:gap-2 md:order-none md:w-auto"
    >
      {DESTINATIONS.map(({ label, path }) => (
        <Link
          key={path}
          href={path}
          aria-current={path === pathname ? 'page' : undefined}
          className={clsx(
            'flex h-10 items-center border-y-2 border-transparent px-1.5 font-medium -outline-offset-4 md:h-12',
            path === pathname ? 'border-b-accent text-ink' : 'text-muted hover:text-ink',
          )}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}

export function TopBar({ connection, onOpen }: Props): ReactNode {
  return (
    <div className="flex page-width flex-wrap items-center gap-x-6">
      <Link
        href={overviewPath()}
        className="flex h-11 items-center gap-2 text-base font-semibold tracking-tight"
      >
        <EqualNot
          aria-hidden
          strokeWidth={2.75}
          className="size-5.5 rounded-md bg-accent p-[3px] text-on-accent"
        />
        Crosscheck
      </Link>
      <Navigation />
      <div className="ml-auto flex items-center gap-1.5">
        <Freshness connection={connection} />
        <button
          type="button"
          aria-keyshortcuts="Control+K Meta+K"
          onClick={() => onOpen('palette')}
          className="flex h-8 items-center gap-2 rounded-md px-2 text-faint hover:text-ink lg:w-56 lg:border lg:bg-canvas lg:pr-1.5"
        >
          <Search aria-hidden className="size-3.5" />
          <span className="max-lg:sr-only">Jump to…</span>
          <span aria-hidden className="ml-auto max-lg:hidden">
            <KeyCap>Ctrl K</KeyCap>
          </span>
        </button>
        <UploadButton />
        <PreferencesMenu onShowShortcuts={() => onOpen('shortcuts')} />
        <UserMenu />
      </div>
    </div>
  );
}
