import clsx from 'clsx';
import { EqualNot, Search } from 'lucide-react';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import type { Connection } from '@/components/api/live-updates';
import { KeyCap } from '@/components/ui/key-cap';
import { UploadButton } from '@/components/uploads/upload-button';
import { overviewPath } from '@/lib/dashboard/links';
import { DESTINATIONS } from './destinations';
import { Freshness } from './freshness';
import type { Overlay } from './overlays';
import { PreferencesMenu } from './preferences-menu';
import { UserMenu } from './user-menu';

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
