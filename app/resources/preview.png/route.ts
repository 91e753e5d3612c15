import { filterSchema } from '@/lib/api/queries';
import { pictureResponse } from '@/server/share/picture-response';
import { readViewReport } from '@/server/share/read-report';
import { readQuery } from '@/server/web/api/request-input';

export function GET(request: Request): Promise<Response> {
  return pictureResponse((reader) => readViewReport(reader, readQuery(request, filterSchema)));
}
