import { execFile } from 'node:child_process';
import { once } from 'node:events';
import http2 from 'node:http2';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';

function refuse(stream, headers) {
  if (stream.destroyed) return;
  stream.respond({ ':status': 503 });
  if (headers[':path'] === '/watch') stream.write('{');
  else stream.end('{}');
}

test('closing a connection over an answer that has just come does not corrupt memory', async () => {
  const server = http2.createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  server.on('stream', (stream, headers) => {
    stream.on('error', () => {});
    setImmediate(refuse, stream, headers);
  });
  await once(server, 'listening');

  const script = path.join(import.meta.dirname, '../testing/close-on-answer.ts');
  // With these, glibc aborts soon after freed memory is used.
  const strict = { MALLOC_PERTURB_: '165', GLIBC_TUNABLES: 'glibc.malloc.tcache_count=0' };
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['--import', 'tsx', script, String(server.address().port)],
    { env: { ...process.env, ...strict } },
  );
  expect(stdout).toBe('survived\n');
});
