import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useState } from 'react';
import { uploadsQuery } from '@/components/api/queries';
import { ApiError, apiUrl, errorFrom, UNREACHABLE } from '@/components/api/request';
import type { Source } from '@/lib/api/overview';
import { formatBytes } from '@/lib/text/bytes';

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
export function useUpload(file: File | undefined, onStored: (sources: Source[]) => void): Upload {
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
