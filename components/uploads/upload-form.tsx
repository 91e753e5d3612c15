import { useQueryClient } from '@tanstack/react-query';
import clsx from 'clsx';
import { FileUp } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useEffect, useEffectEvent, useState } from 'react';
import type { ClipboardEvent, ReactNode } from 'react';
import { uploadsQuery } from '@/components/api/queries';
import { ApiError, apiUrl, errorFrom, UNREACHABLE } from '@/components/api/request';
import { Button } from '@/components/ui/button';
import { Labelled } from '@/components/ui/labelled';
import { InlineError } from '@/components/ui/states';
import type { Source } from '@/lib/api/overview';
import { uploadKeyOf } from '@/lib/dashboard/browse-view';
import { overviewPath } from '@/lib/dashboard/links';
import { formatBytes } from '@/lib/text/bytes';
import { UploadList } from './upload-list';
import type { Offer } from './use-offered-capture';

/** With XMLHttpRequest, because `fetch` cannot say how much of a body has been sent. */
async function sendFile(
  file: File,
  onSent: (share: number) => void,
  signal: AbortSignal,
): Promise<Source[]> {
  const request = new XMLHttpRequest();
  await new Promise((resolve) => {
    request.open('POST', apiUrl('captures', { name: file.name }));
    request.setRequestHeader('X-Crosscheck', '1');
    request.setRequestHeader('Content-Type', 'application/octet-stream');
    request.upload.onprogress = ({ loaded, total }) => onSent(loaded / total);
    request.upload.onload = () => onSent(1);
    request.onloadend = resolve;
    signal.addEventListener('abort', () => request.abort());
    request.send(file);
  });
  const { status, responseText } = request;
  if (status === 0) throw new ApiError(UNREACHABLE, 0);
  if (status !== 201) throw await errorFrom(new Response(responseText, { status }));
  return (JSON.parse(responseText) as { sources: Source[] }).sources;
}

interface Upload {
  /** The share of the file that has been sent. At 1, the server is reading it. */
  sent: number;
  error?: Error;
}

/** Uploads the file, and gives up if it changes or the component goes. */
function useUpload(file: File | undefined, onStored: (sources: Source[]) => void): Upload {
  const client = useQueryClient();
  const [state, setState] = useState<Upload & { file?: File }>({ sent: 0 });
  const finish = useEffectEvent(onStored);

  useEffect(() => {
    if (!file) return;
    const controller = new AbortController();
    const { signal } = controller;
    async function upload(file: File): Promise<void> {
      // A browser may not show the answer of a server that refuses while it is still sending.
      const { maxSize } = await client.fetchQuery(uploadsQuery());
      if (file.size > maxSize) {
        const limit = `the ${formatBytes(maxSize)} that an upload may be`;
        throw new Error(`${file.name} is larger than ${limit}. Use crosscheck open.`);
      }
      signal.throwIfAborted();
      const sources = await sendFile(file, (sent) => setState({ file, sent }), signal);
      await client.invalidateQueries();
      if (!signal.aborted) finish(sources);
    }
    upload(file).catch((error: Error) => {
      if (!signal.aborted) setState({ file, sent: 0, error });
    });
    return () => controller.abort();
  }, [client, file]);

  return state.file === file ? state : { sent: 0 };
}

interface UploadProgressProps {
  file: File;
  /** From 0 to 1. */
  sent: number;
  onCancel: () => void;
}

function UploadProgress({ file, sent, onCancel }: UploadProgressProps): ReactNode {
  const isReading = sent >= 1;
  const percent = Math.floor(100 * sent);
  const step = `${isReading ? 'Reading' : 'Sending'} ${file.name}`;
  return (
    <div className="grid grid-cols-1 gap-2">
      <div className="flex items-baseline justify-between gap-4">
        <p role="status" className="min-w-0 font-medium wrap-anywhere">
          {step}…
        </p>
        <p className="shrink-0 text-xs text-muted tabular-nums">
          {!isReading && `${percent}% of `}
          {formatBytes(file.size)}
        </p>
      </div>
      <div
        role="progressbar"
        aria-label={step}
        aria-valuenow={isReading ? undefined : percent}
        className="h-1.5 overflow-clip rounded-full bg-neutral-soft"
      >
        <div
          style={{ width: `${percent}%` }}
          className={clsx('h-full bg-accent', isReading && 'motion-safe:animate-pulse')}
        />
      </div>
      <Button className="mt-2 justify-self-end" onClick={onCancel}>
        Cancel
      </Button>
    </div>
  );
}

const NOT_ONE_FILE = new Error('Pack a folder or several files into one .tar.gz or .zip first.');

interface Props {
  offer: Offer;
  onOffer: (offer: Offer) => void;
  onDone: () => void;
}

function FileChooser({ onChoose }: { onChoose: (files: File[]) => void }): ReactNode {
  return (
    <label className="flex cursor-pointer flex-col items-center gap-2 rounded-lg border border-dashed border-line-strong px-4 py-6 text-center text-muted outline-accent hover:bg-sunken has-focus-visible:outline-2">
      <FileUp aria-hidden className="size-5" />
      <span>
        <span className="link font-medium">Choose a file</span>, or drop one anywhere on the page
      </span>
      <input
        type="file"
        className="sr-only"
        onChange={({ target }) => onChoose([...(target.files ?? [])])}
      />
    </label>
  );
}

export default function UploadForm({ offer, onOffer, onDone }: Props): ReactNode {
  const router = useRouter();
  const [text, setText] = useState(offer.text ?? '');
  const { files = [], isFolder } = offer;
  const isNotOneFile = isFolder || files.length > 1;
  const file = isNotOneFile ? undefined : files[0];
  const { sent, error } = useUpload(file, ([first]) => {
    router.push(overviewPath({ source: first && uploadKeyOf(first.key) }));
    onDone();
  });

  function takePaste({ target, clipboardData }: ClipboardEvent): void {
    if (!(target instanceof HTMLTextAreaElement)) setText(clipboardData.getData('text/plain'));
  }

  if (file && !error)
    return <UploadProgress file={file} sent={sent} onCancel={() => onOffer({})} />;
  return (
    <div className="grid grid-cols-1 gap-4" onPaste={takePaste}>
      <div className="whitespace-pre-wrap empty:hidden">
        <InlineError error={isNotOneFile ? NOT_ONE_FILE : (error ?? null)} />
      </div>
      <FileChooser onChoose={(chosen) => onOffer({ files: chosen })} />
      <div className="grid grid-cols-1 gap-2">
        <Labelled label="Or paste text">
          <textarea
            rows={6}
            wrap="off"
            spellCheck={false}
            placeholder="$ kubectl get … -o yaml"
            value={text}
            onChange={({ target }) => setText(target.value)}
            className="field py-1.5 font-mono sm:text-xs"
          />
        </Labelled>
        <Button
          variant="primary"
          className="justify-self-end"
          disabled={text.trim() === ''}
          onClick={() => onOffer({ files: [new File([text], 'pasted text')] })}
        >
          Open the text
        </Button>
      </div>
      <UploadList onOpen={onDone} />
    </div>
  );
}
