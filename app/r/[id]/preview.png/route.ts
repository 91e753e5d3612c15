import { parseView } from '@/lib/timeline/view';
import { readResourceReport } from '@/server/share/read-report';
import { pictureResponse } from '@/server/web/picture-response';

export async function GET(
  request: Request,
  context: { params: Promise<{ id: string }> },
): Promise<Response> {
  const { id } = await context.params;
  const view = parseView(new URL(request.url).search);
  return pictureResponse((reader) => readResourceReport(reader, id, view));
}
