import { useMutation, useQuery } from '@tanstack/react-query';
import { Globe, Link2, MessageSquare } from 'lucide-react';
import type { ReactNode } from 'react';
import { anonymousLinksQuery, useSession } from '@/components/api/queries';
import { send } from '@/components/api/request';
import { Button } from '@/components/ui/button';
import { CopyButton } from '@/components/ui/copy-button';
import { InlineError } from '@/components/ui/states';
import { Timestamp } from '@/components/ui/time';
import type { AnonymousLink, NewAnonymousLink } from '@/lib/api/anonymous-links';

const TYPES = {
  preview: {
    name: 'Chat preview',
    make: 'Link with a chat preview',
    icon: MessageSquare,
    promise: 'Anyone who has it sees the headline, the note and the picture.',
  },
  outsider: {
    name: 'Outsider link',
    make: 'Link for outsiders',
    icon: Globe,
    promise: 'Anyone who has it sees this snapshot and its objects, without logs or events.',
  },
};

function NewLink({ link }: { link: NewAnonymousLink }): ReactNode {
  const { name, promise } = TYPES[link.type];
  return (
    <>
      <div className="flex gap-2">
        <input
          readOnly
          aria-label={name}
          value={link.url}
          onFocus={(event) => event.target.select()}
          className="field flex-1 text-ellipsis"
        />
        <CopyButton text={link.url} icon={Link2} className="w-26">
          Copy
        </CopyButton>
      </div>
      <p className="text-xs text-warn">{promise} It is shown only this once.</p>
    </>
  );
}

function LinkRow({ link, onRevoke }: { link: AnonymousLink; onRevoke: () => void }): ReactNode {
  return (
    <li className="flex items-center justify-between gap-2 text-xs text-muted">
      <span className="wrap-anywhere">
        {TYPES[link.type].name} by {link.createdBy}, until <Timestamp at={link.expires} />
      </span>
      <Button size="sm" variant="ghost" onClick={onRevoke}>
        Revoke
      </Button>
    </li>
  );
}

function Links({
  snapshot,
  types,
}: {
  snapshot: string;
  types: AnonymousLink['type'][];
}): ReactNode {
  const route = `snapshots/${encodeURIComponent(snapshot)}/links`;
  const list = useQuery(anonymousLinksQuery(snapshot));
  const links = list.data?.links ?? [];
  const onSuccess = (): Promise<unknown> => list.refetch();
  const add = useMutation({
    mutationFn: (type: AnonymousLink['type']) => send<NewAnonymousLink>('POST', route, { type }),
    onSuccess,
  });
  const revoke = useMutation({
    mutationFn: (id: string) => send('DELETE', `${route}/${encodeURIComponent(id)}`),
    onSuccess,
  });
  const made = links.some(({ id }) => id === add.data?.id) ? add.data : undefined;
  return (
    <div className="grid grid-cols-1 gap-1.5">
      <h3 className="font-medium">Without signing in</h3>
      <div className="grid gap-2 sm:grid-cols-2">
        {types.map((type) => (
          <Button
            key={type}
            icon={TYPES[type].icon}
            title={TYPES[type].promise}
            disabled={add.isPending}
            onClick={() => add.mutate(type)}
          >
            {TYPES[type].make}
          </Button>
        ))}
      </div>
      {made && <NewLink link={made} />}
      <ul aria-label="Links in force" className="empty:hidden">
        {links.map((link) => (
          <LinkRow key={link.id} link={link} onRevoke={() => revoke.mutate(link.id)} />
        ))}
      </ul>
      <InlineError error={add.error ?? revoke.error ?? list.error} />
    </div>
  );
}

/** Only where sign-in is on, and the config file allows them. */
export function AnonymousLinks({ snapshot }: { snapshot: string }): ReactNode {
  const types = useSession().data?.anonymousLinks ?? [];
  return types.length > 0 && <Links snapshot={snapshot} types={types} />;
}
