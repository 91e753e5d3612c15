import { Command } from 'cmdk';
import { Search } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { KeyCap } from '@/components/ui/key-cap';
import { usePaletteGroups } from './use-palette-groups';
import type { PaletteEntry } from './use-palette-groups';

function Entry({ entry, onDone }: { entry: PaletteEntry; onDone: () => void }): ReactNode {
  const { id, label, detail, icon: Icon, badge, onSelect } = entry;
  function choose(): void {
    onDone();
    onSelect();
  }
  return (
    <Command.Item
      value={id}
      onSelect={choose}
      className="flex h-9 cursor-pointer items-center gap-2.5 rounded-md px-2.5 text-sm font-normal text-ink data-[selected=true]:bg-neutral-soft"
    >
      {Icon && <Icon aria-hidden className="size-3.5 shrink-0 text-faint" />}
      <span className="min-w-0 flex-1 truncate">
        {label} <span className="ml-1.5 text-xs text-faint">{detail}</span>
      </span>
      {badge}
    </Command.Item>
  );
}

interface Props {
  text: string;
  onType: (text: string) => void;
  onDone: () => void;
}

export default function Palette({ text, onType, onDone }: Props): ReactNode {
  const groups = Object.entries(usePaletteGroups(text.trim())).filter(([, all]) => all.length > 0);

  // The first entry is highlighted until another is chosen, also when a better one arrives later.
  const first = groups[0]?.[1][0]?.id;
  const [choice, setChoice] = useState<{ id: string; first?: string }>();
  const highlighted = choice?.first === first ? choice?.id : first;

  return (
    <Command
      label="Search"
      shouldFilter={false}
      loop
      vimBindings={false}
      value={highlighted}
      onValueChange={(id) => setChoice({ id, first })}
    >
      <div className="flex items-center gap-2.5 border-b px-4">
        <Search aria-hidden className="size-4 text-faint" />
        <Command.Input
          value={text}
          onValueChange={onType}
          // Left to the dialog, focusing would select what was typed ahead, and the next key erase it.
          autoFocus
          placeholder="Find a resource, kind, controller or page"
          className="h-12 min-w-0 flex-1 text-lg text-ellipsis outline-none sm:text-base"
        />
        <KeyCap>Esc</KeyCap>
      </div>
      <Command.List className="max-h-[min(32rem,65dvh)] scroll-py-2 overflow-y-auto p-1.5">
        {groups.map(([heading, entries]) => (
          <Command.Group
            key={heading}
            heading={<span className="block px-2.5 pt-2 pb-1 text-xs text-faint">{heading}</span>}
            value={heading}
          >
            {entries.map((entry) => (
              <Entry key={entry.id} entry={entry} onDone={onDone} />
            ))}
          </Command.Group>
        ))}
      </Command.List>
    </Command>
  );
}
