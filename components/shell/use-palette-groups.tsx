import { Box, Cpu, ListFilter, Search, Shapes } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { useControllers, useKinds, useResources } from '@/components/api/queries';
import { findingToShow } from '@/components/resources/finding-to-show';
import { ResourceState, SeverityBadge } from '@/components/ui/badge';
import { useDebounced } from '@/components/ui/use-debounced';
import type { StoredResource } from '@/lib/api/resource';
import { tallyKinds } from '@/lib/dashboard/kind-tally';
import { controllerPath, resourcePath, resourcesPath } from '@/lib/dashboard/links';
import { RULE_IDS } from '@/lib/model/verdict';
import { qualifiedName, ruleLabel } from '@/lib/text/wording';
import { usePreferenceChoices } from './use-preference-choices';
import { DESTINATIONS } from './use-shortcuts';

export interface PaletteEntry {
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

/** The search also looks in findings, but whoever types here most likely types a name. */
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
export function usePaletteGroups(text: string): Record<string, PaletteEntry[]> {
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
