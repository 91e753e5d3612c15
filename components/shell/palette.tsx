import { Command } from 'cmdk';
import { Box, Cpu, ListFilter, Search, Shapes } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useControllers, useKinds, useResources } from '@/components/api/queries';
import { ResourceState, SeverityBadge } from '@/components/ui/badge';
import { KeyCap } from '@/components/ui/key-cap';
import { useDebounced } from '@/components/ui/use-debounced';
import type { StoredResource } from '@/lib/api/resource';
import { tallyKinds } from '@/lib/dashboard/kind-tally';
import { controllerPath, resourcePath, resourcesPath } from '@/lib/dashboard/links';
import { RULE_IDS } from '@/lib/model/verdict';
import { findingToShow } from '@/lib/share/headline';
import { qualifiedName, ruleLabel } from '@/lib/text/wording';
import { usePreferenceChoices } from './use-preference-choices';
import { DESTINATIONS } from './use-shortcuts';

interface PaletteEntry {
  id: string;
  label: string;
  detail?: string;
  icon?: LucideIcon;
  badge?: ReactNode;
  onSelect: () => void;
}

const MOST_PER_GROUP = 6;
const RESOURCES_TO_RANK = 50;

function matching(entries: PaletteEntry[], text: string): PaletteEntry[] {
  const words = text.toLowerCase().split(/\s+/);
  const matches = ({ label, detail = '' }: PaletteEntry): boolean =>
    words.every((word) => `${label} ${detail}`.toLowerCase().includes(word));
  return entries.filter(matches).slice(0, MOST_PER_GROUP);
}

/** The search also matches the text of findings, but here a match in the name is likelier to be meant. */
function namesFirst(resources: StoredResource[], text: string): StoredResource[] {
  const named = (resource: StoredResource): number =>
    Number(
      `${resource.kind} ${qualifiedName(resource)}`.toLowerCase().includes(text.toLowerCase()),
    );
  return resources.toSorted((a, b) => named(b) - named(a)).slice(0, MOST_PER_GROUP);
}

function worstBadge(resource: StoredResource): ReactNode {
  const finding = findingToShow(resource);
  if (finding && !finding.mutedBy) return <SeverityBadge severity={finding.severity} plain />;
  return <ResourceState resource={resource} plain />;
}

/** What the palette offers for some text, by heading. */
function usePaletteGroups(text: string): Record<string, PaletteEntry[]> {
  const router = useRouter();
  const goTo = (path: string) => () => router.push(path);
  const searched = useDebounced(text, 100);
  const found = useResources({ q: searched || undefined, limit: RESOURCES_TO_RANK });
  // Enter must never open what was found for earlier text.
  const current = searched === text && !found.isPlaceholderData ? found.data : undefined;

  const resources = namesFirst(current?.resources ?? [], text).map((resource) => ({
    id: resource.id,
    label: qualifiedName(resource),
    detail: `${resource.kind} · ${resource.cluster}`,
    icon: Box,
    badge: worstBadge(resource),
    onSelect: goTo(resourcePath(resource.id)),
  }));
  const pages = DESTINATIONS.map(({ label, icon, path }) => ({
    id: path,
    label,
    icon,
    onSelect: goTo(path),
  }));
  const kinds = tallyKinds(useKinds().data ?? []).map(({ id, group, kind }) => ({
    id,
    label: kind,
    detail: group,
    icon: Shapes,
    onSelect: goTo(resourcesPath({ group, kind })),
  }));
  const controllers = (useControllers().data ?? []).map((controller) => ({
    id: controller.id,
    label: qualifiedName(controller),
    detail: controller.cluster,
    icon: Cpu,
    onSelect: goTo(controllerPath(controller.id)),
  }));
  const rules = RULE_IDS.map((rule) => ({
    id: rule,
    label: ruleLabel(rule),
    detail: rule,
    icon: ListFilter,
    onSelect: goTo(resourcesPath({ rule })),
  }));
  const preferences = usePreferenceChoices().flatMap(({ label, items }) =>
    items.map((item) => ({ ...item, id: item.label, label: `${label}: ${item.label}` })),
  );
  const search = {
    id: 'search',
    label: `List everything that matches “${text}”`,
    icon: Search,
    onSelect: goTo(resourcesPath({ q: text })),
  };

  if (text === '') return { Pages: pages, 'Worst resources': resources, Preferences: preferences };
  return {
    Pages: matching(pages, text),
    Preferences: matching(preferences, text),
    Kinds: matching(kinds, text),
    Resources: resources,
    Controllers: matching(controllers, text),
    Rules: matching(rules, text),
    Search: [search],
  };
}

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
          // The dialog's own focusing selects the text, and the next key would erase what was typed ahead.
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
