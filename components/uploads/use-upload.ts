import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useState } from 'react';
import { uploadsQuery } from '@/components/api/queries';
import type { Source } from '@/lib/api/overview';
import { formatBytes } from '@/lib/text/format-bytes';
import { sendFile } from './send-file';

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
