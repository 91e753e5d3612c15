import type { ReactNode } from 'react';
import { PICTURE_SIZE, previewOf } from '@/lib/share/preview';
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
  const { title, description } = previewOf(report);
  return (
    <>
      <meta property="og:site_name" content="Crosscheck" />
      <meta property="og:type" content="website" />
      <meta property="og:url" content={url} />
      <meta property="og:title" content={title} />
      <meta property="og:description" content={description} />
      <meta property="og:image" content={pictureUrl} />
      <meta property="og:image:width" content={String(PICTURE_SIZE.width)} />
      <meta property="og:image:height" content={String(PICTURE_SIZE.height)} />
      <meta property="og:image:alt" content={title} />
      <meta name="twitter:card" content="summary_large_image" />
      <meta name="twitter:title" content={title} />
      <meta name="twitter:description" content={description} />
      <meta name="twitter:image" content={pictureUrl} />
    </>
  );
}
