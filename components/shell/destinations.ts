import { BellOff, History, Inbox, List, Radar } from 'lucide-react';
import {
  changesPath,
  COVERAGE_PATH,
  MUTES_PATH,
  overviewPath,
  resourcesPath,
} from '@/lib/dashboard/links';

/** `key` is what follows `g` on the keyboard. */
export const DESTINATIONS = [
  { label: 'Overview', path: overviewPath(), key: 'o', icon: Inbox },
  { label: 'Resources', path: resourcesPath(), key: 'r', icon: List },
  { label: 'Changes', path: changesPath(), key: 'c', icon: History },
  { label: 'Coverage', path: COVERAGE_PATH, key: 'v', icon: Radar },
  { label: 'Mutes', path: MUTES_PATH, key: 'm', icon: BellOff },
];
