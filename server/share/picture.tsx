import { ImageResponse } from 'next/og';
import type { ReactNode } from 'react';
import type { Diagnosis } from '@/lib/api/problem';
import { treeInWords } from '@/lib/problems/tree';
import { LIGHT } from '@/lib/share/palette';
import { PICTURE_SIZE } from '@/lib/share/preview';
import {
  affectedBy,
  headlineOfProblem,
  headlineOfReport,
  freshnessOfReport,
  storyInBrief,
  subjectOf,
  wasDone,
} from '@/lib/share/report';
import type { Report, ViewReport } from '@/lib/share/report';
import { stillScene } from '@/lib/share/report-scene';
import { caveatOf } from '@/lib/share/freshness';
import { formatClock } from '@/lib/text/clock-time';
import { inUtc } from '@/lib/timeline/clock';
import { drawable, loadFonts } from './fonts';
import { Line, Pill } from './picture-parts';
import { PictureTimeline, TRACK_PIXELS } from './picture-timeline';

const MOST_PROBLEMS = 4;
const MOST_STEPS = 4;
/** Of a problem's tree and its steps together, under a headline of two lines. */
const MOST_LINES = 8;
const COLUMN = { display: 'flex', flexDirection: 'column' } as const;
const ROW = { display: 'flex', alignItems: 'center', gap: 16 } as const;
const CAVEAT = { marginTop: 8, fontSize: 22, fontWeight: 600, color: LIGHT.tones.warn.text };

function Problems({ problems }: ViewReport): ReactNode {
  return (
    <div style={COLUMN}>
      {problems.slice(0, MOST_PROBLEMS).map((problem) => (
        <div
          key={problem.id}
          style={{ ...ROW, padding: '12px 0', borderTop: `1px solid ${LIGHT.line}` }}
        >
          <div style={{ display: 'flex', width: 170, fontSize: 20 }}>
            <Pill {...headlineOfProblem(problem)} />
          </div>
          <div style={{ ...COLUMN, width: 918 }}>
            <Line text={problem.title} style={{ fontSize: 24, fontWeight: 600 }} />
            <Line text={affectedBy(problem)} style={{ fontSize: 20, color: LIGHT.muted }} />
          </div>
        </div>
      ))}
    </div>
  );
}

/** A blocker that the title does not name was read from a log, and a picture quotes none. */
function Cause({ diagnosis, title }: { diagnosis: Diagnosis; title: string }): ReactNode {
  const tree = diagnosis.tree.filter(({ type, label }) =>
    type === 'blocker' ? title.includes(label) : type !== 'healthy',
  );
  const steps = storyInBrief(diagnosis, MOST_STEPS);
  const room = MOST_LINES - steps.length;
  const rows = treeInWords(tree);
  // The cause is at the foot of the tree, so a long one loses its middle.
  if (rows.length > room) rows.splice(1, rows.length - room);
  const heading = {
    fontSize: 18,
    color: LIGHT.muted,
    marginTop: 10,
    paddingTop: 8,
    borderTop: `1px solid ${LIGHT.line}`,
  };
  const line = { ...ROW, gap: 12, height: 32 };
  const part = (shown: number, all: number): string =>
    shown < all ? `, ${shown} of ${all} lines` : '';
  return (
    <div style={{ ...COLUMN, fontSize: 21 }}>
      <Line
        text={`Affected resources, down to the cause${part(rows.length, tree.length)}`}
        style={heading}
      />
      {rows.map(({ row: { depth, type }, name, said }, index) => (
        <div key={index} style={{ ...line, paddingLeft: Math.min(depth, 6) * 28 }}>
          <Line
            text={name}
            style={{
              flexShrink: 0,
              maxWidth: 900,
              fontWeight: 600,
              color: type === 'blocker' ? LIGHT.tones.bad.text : LIGHT.text,
            }}
          />
          {said && <Line text={said} style={{ color: LIGHT.muted }} />}
        </div>
      ))}
      <Line
        text={`What changed, in UTC${part(steps.length, diagnosis.changes.length)}`}
        style={heading}
      />
      {steps.map((step) => (
        <div key={step.id} style={line}>
          <Line
            text={formatClock(Date.parse(step.at), 'utc')}
            style={{ flexShrink: 0, width: 96, color: LIGHT.muted }}
          />
          <Line text={step.text} style={{ fontWeight: wasDone(step) ? 600 : 400 }} />
        </div>
      ))}
    </div>
  );
}

function Body({ report }: { report: Report }): ReactNode {
  if (report.type === 'resource')
    return <PictureTimeline scene={stillScene(report.content, report.view, TRACK_PIXELS)} />;
  if (!report.diagnosis) return <Problems {...report} />;
  return <Cause diagnosis={report.diagnosis} title={headlineOfReport(report).sentence} />;
}

function Picture({ report }: { report: Report }): ReactNode {
  const headline = headlineOfReport(report);
  const caveat = caveatOf(freshnessOfReport(report));
  const page = { width: '100%', height: '100%', padding: '34px 48px 26px', fontFamily: 'Inter' };
  const colours = { background: LIGHT.panel, color: LIGHT.text };
  const edge = `8px solid ${LIGHT.tones[headline.tone].edge}`;
  // Long names come before the words that say what is wrong, so those must not be cut off.
  const fit =
    headline.sentence.length > 100
      ? { fontSize: 26, lineClamp: 3 }
      : { fontSize: 38, lineClamp: 2 };
  const sentence = { ...fit, fontWeight: 600, lineHeight: 1.2, letterSpacing: -0.6 };
  const legend = 'Shaded: status and evidence disagree · Hatched: not observed';
  return (
    <div style={{ ...COLUMN, ...page, ...colours, borderTop: edge }}>
      <div style={{ ...ROW, fontSize: 24 }}>
        <Pill {...headline} />
        <Line text={subjectOf(report)} style={{ color: LIGHT.muted }} />
      </div>
      <div
        style={{
          ...sentence,
          display: 'block',
          marginTop: 14,
          wordBreak: 'break-word',
        }}
      >
        {drawable(headline.sentence)}
      </div>
      {caveat && <Line text={caveat} style={CAVEAT} />}
      <div style={{ ...COLUMN, flexGrow: 1, justifyContent: 'center' }}>
        <Body report={report} />
      </div>
      <div style={{ ...ROW, fontSize: 18, color: LIGHT.muted }}>
        <Line text="Crosscheck" style={{ fontWeight: 600, color: LIGHT.text }} />
        <Line text={`As of ${inUtc(report.takenAt)}`} style={{ flexGrow: 1 }} />
        {report.type === 'resource' && <Line text={legend} />}
      </div>
    </div>
  );
}

/** Drawn whole before it is sent, so that a failure is an error and not half an image. */
export async function drawPicture(report: Report): Promise<ArrayBuffer> {
  const options = { ...PICTURE_SIZE, fonts: await loadFonts() };
  return new ImageResponse(<Picture report={report} />, options).arrayBuffer();
}
