import type { Report } from '@/lib/share/report';
import { toProblem } from '@/server/web/api/handlers';
import { currentReader } from '@/server/web/current-reader';
import { HttpProblem } from '@/server/web/problem';
import type { Reader } from '@/server/web/reader';
import { drawPicture } from './picture';

/** What a picture shows depends on who asks, so no cache may keep it. */
const HEADERS = { 'content-type': 'image/png', 'cache-control': 'private, no-store' };

export async function pictureResponse(
  read: (reader: Reader) => Promise<Report | undefined>,
): Promise<Response> {
  try {
    const report = await read(await currentReader());
    if (!report) throw new HttpProblem(404, 'There is nothing to draw at this address.');
    return new Response(await drawPicture(report), { headers: HEADERS });
  } catch (error) {
    return toProblem(error).toResponse();
  }
}
