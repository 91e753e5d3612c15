import type { LineDecoder } from '@/lib/capture/line-decoder';
import type { Chunks } from './capture-file';

export async function readLines(
  chunks: Chunks,
  decoder: LineDecoder,
  take: (line: string) => void,
): Promise<void> {
  for await (const chunk of chunks) {
    for (const line of decoder.push(chunk)) take(line);
  }
  for (const line of decoder.end()) take(line);
}
