import { anonymousPictureResponse } from '@/server/web/picture-response';

export async function GET(
  _request: Request,
  context: { params: Promise<{ token: string }> },
): Promise<Response> {
  return anonymousPictureResponse((await context.params).token);
}
