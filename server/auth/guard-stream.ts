import { isDeepStrictEqual } from 'node:util';
import { MINUTE, SECOND } from '@/lib/model/time';

const CHECK_EVERY = 2 * SECOND;
/** A proxy can tell that its own session has ended only when a new request passes through it. */
const LONGEST_LIFE = 5 * MINUTE;

/**
 * Ends a stream once `current` no longer gives what it was `opened` with. The browser then
 * reconnects, and either fetches everything anew or learns that it is signed out.
 */
export function guardStream<Chunk>(
  stream: ReadableStream<Chunk>,
  opened: unknown,
  current: () => Promise<unknown>,
): ReadableStream<Chunk> {
  const reader = stream.getReader();
  const endsAt = Date.now() + LONGEST_LIFE;
  let isOver = false;
  void reader.closed.catch(() => undefined).then(() => (isOver = true));

  async function watch(): Promise<void> {
    do {
      await new Promise((resolve) => setTimeout(resolve, CHECK_EVERY).unref());
    } while (!isOver && Date.now() < endsAt && isDeepStrictEqual(opened, await current()));
  }
  // A check that fails ends it too.
  const end = (): Promise<void> => reader.cancel().catch(() => undefined);
  void watch().then(end, end);

  return new ReadableStream(
    {
      async pull(controller) {
        const { done, value } = await reader.read();
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: end,
    },
    { highWaterMark: 0 },
  );
}
