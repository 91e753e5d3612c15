import { apiUrl, ApiError, errorFrom, UNREACHABLE } from '@/components/api/request';
import type { Source } from '@/lib/api/overview';

/** With XMLHttpRequest, because `fetch` cannot say how much of a body has been sent. */
export async function sendFile(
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
