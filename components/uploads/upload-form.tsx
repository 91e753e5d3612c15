import clsx from 'clsx';
import { FileUp } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import type { ClipboardEvent, ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Labelled } from '@/components/ui/labelled';
import { InlineError } from '@/components/ui/states';
import { uploadKeyOf } from '@/lib/dashboard/browse-view';
import { overviewPath } from '@/lib/dashboard/links';
import { formatBytes } from '@/lib/text/bytes';
import { UploadList } from './upload-list';
import type { Offer } from './use-offered-capture';
import { useUpload } from './use-upload';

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
