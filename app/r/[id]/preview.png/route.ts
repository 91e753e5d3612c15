import { parseView } from '@/lib/timeline/view';
import { pictureResponse } from '@/server/share/picture-response';
import { readResourceReport } from '@/server/share/read-report';

export async function GET(
  request: Request,
  context: { params: Promise<{ id: string }> },
): Promise<Response> {
  const { id } = await context.params;
  const view = parseView(new URL(request.url).search);
  return pictureResponse((reader) => readResourceReport(reader, id, view));
}
