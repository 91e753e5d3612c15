import type { ReactNode } from 'react';
import { previewTags } from '@/lib/share/preview';
import type { Report } from '@/lib/share/report';

interface Props {
  report: Report;
  url: string;
  pictureUrl: string;
}

/**
 * React lifts these into the head of the first response. `generateMetadata` would stream them
 * into the body for every user agent that Next.js does not know to be a bot.
 */
export function PreviewTags({ report, url, pictureUrl }: Props): ReactNode {
  return previewTags(report, url, pictureUrl).map((tag, index) => <meta key={index} {...tag} />);
}
