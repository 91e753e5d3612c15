import { anonymousPage } from '@/server/auth/pages/anonymous-page';

export async function GET(
  request: Request,
  context: { params: Promise<{ token: string }> },
): Promise<Response> {
  return anonymousPage((await context.params).token, request.headers);
}
