import { BASE_PATH } from '@/components/api/request';
import { MINUTE } from '@/lib/model/time';

export function download(blob: Blob, name: string): void {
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
export async function copyPicture(path: string, name: string): Promise<'copied' | 'saved'> {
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
