import { pictureResponse } from '@/server/share/picture-response';
import { readSnapshotReport } from '@/server/share/read-report';

export async function GET(
  _request: Request,
  context: { params: Promise<{ id: string }> },
): Promise<Response> {
  const { id } = await context.params;
  return pictureResponse((reader) => readSnapshotReport(reader, id));
}
