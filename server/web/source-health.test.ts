import { expect, it, onTestFinished, vi } from 'vitest';
import { MINUTE } from '@/lib/model/time';
import { SourceHealth } from './source-health';

it('tells open pages, once, of a source that goes stale with no commit', async () => {
  vi.useFakeTimers();
  const source = { key: 'prod', state: 'live' };
  const onChange = vi.fn();
  const health = new SourceHealth({ sources: async () => [source] }, onChange, expect.unreachable);
  onTestFinished(() => {
    health.close();
    vi.useRealTimers();
  });
  await vi.advanceTimersByTimeAsync(MINUTE);
  expect(onChange).not.toHaveBeenCalled();

  source.state = 'stale';
  await vi.advanceTimersByTimeAsync(MINUTE);
  expect(onChange).toHaveBeenCalledTimes(1);
});
