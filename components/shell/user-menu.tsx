import { useMutation } from '@tanstack/react-query';
import { LogOut, UserRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSession } from '@/components/api/queries';
import { send } from '@/components/api/request';
import { useSignedOut } from '@/components/api/query-failures';
import { Menu } from '@/components/ui/menu';
import { InlineError } from '@/components/ui/states';

async function signOutTo(url: string): Promise<void> {
  await send('DELETE', 'session');
  location.assign(url);
}

export function UserMenu(): ReactNode {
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
