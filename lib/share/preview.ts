import { claimText } from '@/lib/model/verdict';
import { inUtc } from '@/lib/timeline/clock';
import { oneLine } from './plain-text';
import {
  affectedBy,
  describeStep,
  headlineOfReport,
  freshnessOfReport,
  subjectOf,
  wasDone,
} from './report';
import type { Report } from './report';
import { caveatOf } from './freshness';

/** The size that Slack and Teams show uncropped. */
export const PICTURE_SIZE = { width: 1200, height: 630 };

interface Preview {
  title: string;
  description: string;
}

function detailOf(report: Report): string | undefined {
  if (report.type === 'resource') return `Reports ${claimText(report.content.resource.claim)}`;
  const [worst] = report.problems;
  const { diagnosis } = report;
  if (!diagnosis) return worst && `Affects ${affectedBy(worst)}`;
  const began = diagnosis.changes.findIndex(({ type }) => type === 'began');
  const last = diagnosis.changes.slice(0, began).findLast(wasDone);
  return last && `Just before it began: ${describeStep(last, diagnosis)}`;
}

/** A chat shows this to everyone in the room, so it never quotes evidence. */
export function previewOf(report: Report): Preview {
  const { label, sentence } = headlineOfReport(report);
  const sentences = [
    subjectOf(report),
    caveatOf(freshnessOfReport(report)),
    detailOf(report),
    `As of ${inUtc(report.takenAt)}`,
    report.note && `Note: ${report.note}`,
  ];
  return {
    title: oneLine(`${label}: ${sentence}`, 200),
    description: oneLine(sentences.filter(Boolean).join('. '), 400),
  };
}

type MetaTag = { property: string; content: string } | { name: string; content: string };

export function previewTags(report: Report, url: string, pictureUrl: string): MetaTag[] {
  const { title, description } = previewOf(report);
  return [
    { property: 'og:site_name', content: 'Crosscheck' },
    { property: 'og:type', content: 'website' },
    { property: 'og:url', content: url },
    { property: 'og:title', content: title },
    { property: 'og:description', content: description },
    { property: 'og:image', content: pictureUrl },
    { property: 'og:image:width', content: String(PICTURE_SIZE.width) },
    { property: 'og:image:height', content: String(PICTURE_SIZE.height) },
    { property: 'og:image:alt', content: title },
    { name: 'twitter:card', content: 'summary_large_image' },
    { name: 'twitter:title', content: title },
    { name: 'twitter:description', content: description },
    { name: 'twitter:image', content: pictureUrl },
  ];
}

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** Whether a link leads each reader to their own machine, and so works only on this one. */
export function isLocalLink(url: string): boolean {
  return LOOPBACK.test(new URL(url).hostname);
}
