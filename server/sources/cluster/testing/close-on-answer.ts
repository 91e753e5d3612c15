// Run as a process, with a port: closes connections the moment that one of their answers is read.
import { once } from 'node:events';
import { connect } from 'node:net';
import { Http2Connection } from '../client/http2-connection';
import { DEFAULT_TUNING } from '../tuning';

const ROUNDS = 400;
const PATHS = ['/list', '/watch', '/list', '/watch', '/list', '/watch', '/list', '/watch'];

async function closeOnAnswer(port: number, closer: number): Promise<void> {
  const socket = connect(port, '127.0.0.1').on('error', () => undefined);
  await once(socket, 'connect');
  const origin = `http://127.0.0.1:${port}`;
  const connection = new Http2Connection(origin, socket, DEFAULT_TUNING, () => undefined);
  const requests = PATHS.map(async (path, index) => {
    const { signal } = new AbortController();
    const { body } = await connection.send({ path, headers: {}, signal });
    const chunks: Buffer[] = [];
    for await (const chunk of body) chunks.push(chunk);
    if (index === closer) connection.close();
  });
  await Promise.allSettled(requests);
}

for (let round = 0; round < ROUNDS; round++) {
  await closeOnAnswer(Number(process.argv[2]), (2 * round) % PATHS.length);
}
console.log('survived');
