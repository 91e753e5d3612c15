import { join } from 'node:path';

export const sqlitePath = (dataDir: string): string => join(dataDir, 'crosscheck.db');
