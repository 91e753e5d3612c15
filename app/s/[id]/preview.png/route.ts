import { readSnapshotReport } from '@/server/share/read-report';
import { pictureResponse } from '@/server/web/picture-response';

export async function GET(
  _request: Request,
  context: { params: Promise<{ id: string }> },
): Promise<Response> {
  const { id } = await context.params;
  return pictureResponse((reader) => readSnapshotReport(reader, id));
}
