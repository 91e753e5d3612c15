import { inUtc } from '@/lib/timeline/clock';
import { claimText } from './headline';
import { oneLine } from './plain-text';
import { affectedBy, headlineOfReport, subjectOf } from './report';
import type { Report } from './report';

/** The size that Slack and Teams show uncropped. */
export const PICTURE_SIZE = { width: 1200, height: 630 };

interface Preview {
  title: string;
  description: string;
}

function detailOf(report: Report): string | undefined {
  if (report.type === 'resource') return `Reports ${claimText(report.content.resource.claim)}`;
  const [worst] = report.problems;
  return worst && `Affects ${affectedBy(worst)}`;
}

/** A chat shows this to everyone in the room, so it never quotes evidence. */
export function previewOf(report: Report): Preview {
  const { label, sentence } = headlineOfReport(report);
  const sentences = [
    subjectOf(report),
    detailOf(report),
    `As of ${inUtc(report.takenAt)}`,
    report.note && `Note: ${report.note}`,
  ];
  return {
    title: oneLine(`${label}: ${sentence}`, 200),
    description: oneLine(sentences.filter(Boolean).join('. '), 400),
  };
}
