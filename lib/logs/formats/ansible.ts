import type { LogRecord } from '../record';

const BANNER = /^-{5,} (Ansible Task [\w ]+?)(?: \((.+Kind=\w+), ([^/]+)\/([^)]*)\))? -{5,}$/;

/**
 * The banner above a task's output. The output is not judged, because a task may fail and be
 * ignored or rescued; the runner logs a record of its own for a failure that counts.
 */
export function parseAnsibleBanner(text: string): LogRecord | undefined {
  const [, message, gvk, name, namespace] = BANNER.exec(text) ?? [];
  if (!message) return undefined;
  return { level: 'debug', message, fields: gvk ? { gvk, name, namespace } : {}, raw: text };
}
