import type { Observation } from '@/lib/model/observation';
import type { Time } from '@/lib/model/time';
import type { ApiClient } from './client/api-client';
import type { Link } from './health/link';
import type { Tuning } from './tuning';

/** What every part of one cluster's source works with. */
export interface ClusterAccess {
  client: ApiClient;
  link: Link;
  tuning: Tuning;
  now(): Time;
  emit(observation: Observation): void;
}
