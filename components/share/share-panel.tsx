import { useMutation } from '@tanstack/react-query';
import { FileDown, FileText, Image, Laptop, Link2, MessageSquare } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSession } from '@/components/api/queries';
import { BASE_PATH } from '@/components/api/request';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { CopyButton, copyText } from '@/components/ui/copy-button';
import { InlineError, LoadingState } from '@/components/ui/states';
import { absoluteUrl } from '@/lib/dashboard/links';
import { MINUTE } from '@/lib/model/time';
import { MARKDOWN } from '@/lib/share/markdown';
import { writeMessage } from '@/lib/share/message';
import type { Dialect } from '@/lib/share/message';
import { isLocalLink } from '@/lib/share/preview';
import { fileNameOf, headlineOfReport, freshnessOfReport, subjectOf } from '@/lib/share/report';
import type { Report } from '@/lib/share/report';
import { caveatOf } from '@/lib/share/freshness';
import { SLACK } from '@/lib/share/slack';

function download(blob: Blob, name: string): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), MINUTE);
}

async function fetchPicture(path: string): Promise<Blob> {
  const response = await fetch(BASE_PATH + path);
  if (!response.ok) throw new Error(`The server answered ${response.status} for the image.`);
  return response.blob();
}

/** Only a secure context may put an image on the clipboard. Elsewhere it is saved as a file. */
async function copyPicture(path: string, name: string): Promise<'copied' | 'saved'> {
  const picture = fetchPicture(path);
  try {
    // Safari wants the write within the click, so the item is given a promise.
    await navigator.clipboard.write([new ClipboardItem({ 'image/png': picture })]);
    return 'copied';
  } catch {
    download(await picture, name);
    return 'saved';
  }
}

interface Shareable {
  report: Report;
  /** The paths of its page and of its picture, without the base path. */
  path: string;
  picturePath: string;
  /** What someone who opens the link will see. */
  promise: string;
  /** The report with what only the HTML file needs, which is fetched when that is asked for. */
  complete(): Promise<Report>;
}

/** What can be pasted where the link cannot be opened or previewed. */
function Formats({ shareable, url }: { shareable: Shareable; url: string }): ReactNode {
  const { report, picturePath, complete } = shareable;
  // The work starts in the click itself, which the clipboard insists on.
  const outcome = useMutation({ mutationFn: (work: Promise<string>) => work });

  async function copyAs(dialect: Dialect, name: string): Promise<string> {
    await copyText(writeMessage(dialect, report, url));
    return `Copied as ${name}.`;
  }

  async function copyImage(): Promise<string> {
    const result = await copyPicture(picturePath, `${fileNameOf(report)}.png`);
    return result === 'copied'
      ? 'Copied as an image.'
      : 'This browser would not copy an image, so it was downloaded.';
  }

  async function saveHtml(): Promise<string> {
    const { writeHtmlFile } = await import('@/lib/share/html-file/html-file');
    const file = writeHtmlFile(await complete(), url);
    download(new Blob([file], { type: 'text/html' }), `${fileNameOf(report)}.html`);
    return 'Downloaded. The file opens anywhere, with no network.';
  }

  const formats = [
    { label: 'Copy for Slack', icon: MessageSquare, start: () => copyAs(SLACK, 'Slack text') },
    { label: 'Copy Markdown', icon: FileText, start: () => copyAs(MARKDOWN, 'Markdown') },
    { label: 'Copy image', icon: Image, start: copyImage },
    { label: 'Download HTML', icon: FileDown, start: saveHtml },
  ];
  const idle = outcome.isPending
    ? 'Working…'
    : 'The text and the file can quote log lines and Events. The image does not.';
  return (
    <div className="grid grid-cols-1 gap-1.5">
      <h3 className="font-medium">For readers who cannot open the link</h3>
      <div className="grid grid-cols-2 gap-2">
        {formats.map(({ label, icon, start }) => (
          <Button key={label} icon={icon} onClick={() => outcome.mutate(start())}>
            {label}
          </Button>
        ))}
      </div>
      <p
        role="status"
        className={`text-xs ${outcome.data ? 'font-medium text-good' : 'text-faint'}`}
      >
        {outcome.data ?? idle}
      </p>
      <InlineError error={outcome.error} />
    </div>
  );
}

function LinkField({ url, promise }: { url: string; promise: string }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-1.5">
      <h3 className="font-medium">Link</h3>
      <div className="flex gap-2">
        <input
          readOnly
          aria-label="Link"
          value={url}
          onFocus={(event) => event.target.select()}
          className="field flex-1 text-ellipsis"
        />
        <CopyButton text={url} icon={Link2} variant="primary" className="w-26">
          Copy link
        </CopyButton>
      </div>
      <p className="text-xs text-faint">{promise}</p>
      {isLocalLink(url) && (
        <p className="flex gap-2 rounded-md bg-warn-soft px-2.5 py-1.5 text-xs text-warn">
          <Laptop aria-hidden className="mt-0.5 size-3.5 shrink-0" />
          <span>
            This link only works on this machine. Send a copy from below, or serve Crosscheck where
            others can reach it and set{' '}
            <code className="font-mono whitespace-nowrap">--public-url</code>.
          </span>
        </p>
      )}
    </div>
  );
}

export function SharePanel({
  children,
  ...shareable
}: Shareable & { children: ReactNode }): ReactNode {
  const session = useSession();
  if (session.isPending) return <LoadingState />;
  const url = absoluteUrl(session.data?.publicUrl ?? location.origin + BASE_PATH, shareable.path);
  const { tone, label, sentence } = headlineOfReport(shareable.report);
  const caveat = caveatOf(freshnessOfReport(shareable.report));
  return (
    <div className="grid grid-cols-1 gap-4">
      <div className="rounded-lg border px-3 py-2.5 wrap-anywhere">
        <p className="line-clamp-3 font-medium">
          <Badge colour={tone} className="mr-1 align-top">
            {label}
          </Badge>{' '}
          {sentence}
        </p>
        <p className="mt-0.5 line-clamp-2 text-xs text-muted">{subjectOf(shareable.report)}</p>
        {caveat && <p className="mt-0.5 text-xs font-medium text-warn">{caveat}</p>}
      </div>
      <LinkField url={url} promise={shareable.promise} />
      {children}
      <Formats shareable={shareable} url={url} />
    </div>
  );
}
