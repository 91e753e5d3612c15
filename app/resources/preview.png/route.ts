import { filterSchema } from '@/lib/api/queries';
import { readViewReport } from '@/server/share/read-report';
import { readQuery } from '@/server/web/api/route';
import { pictureResponse } from '@/server/web/picture-response';

export function GET(request: Request): Promise<Response> {
  return pictureResponse((reader) => readViewReport(reader, readQuery(request.url, filterSchema)));
}
