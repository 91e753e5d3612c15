import type { Report } from '@/lib/share/report';

export interface Shareable {
  report: Report;
  /** Of its page and of its picture, less the base path. */
  path: string;
  picturePath: string;
  /** What someone who opens the link will see. */
  promise: string;
  /** The report with what only the HTML file needs, which is fetched when that is asked for. */
  complete(): Promise<Report>;
}
