export type { ClusterOptions } from '@/server/config/config';
