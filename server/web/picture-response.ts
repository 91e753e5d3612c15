import type { Report } from '@/lib/share/report';
import { HttpProblem, toProblem } from '@/server/common/http-problem';
import { drawPicture } from '@/server/share/picture';
import { currentReader } from './current-reader';
import { currentRuntime } from './runtime';
import type { Reader } from './runtime';

/** What a picture shows depends on who asks, so no cache may keep it. */
const HEADERS = { 'content-type': 'image/png', 'cache-control': 'private, no-store' };

async function respond(read: () => Promise<Report | undefined>): Promise<Response> {
  try {
    const report = await read();
    if (!report) throw new HttpProblem(404, 'There is nothing to draw at this address.');
    return new Response(await drawPicture(report), { headers: HEADERS });
  } catch (error) {
    return toProblem(error, currentRuntime().reportError).toResponse();
  }
}

export function pictureResponse(
  read: (reader: Reader) => Promise<Report | undefined>,
): Promise<Response> {
  return respond(async () => read(await currentReader()));
}

export function anonymousPictureResponse(token: string): Promise<Response> {
  return respond(async () => (await currentRuntime().signIn?.links.open(token))?.report);
}
