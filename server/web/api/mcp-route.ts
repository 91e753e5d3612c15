import { HttpProblem } from '@/server/common/http-problem';
import { ServerReader } from '@/server/common/server-reader';
import { baseUrlFor } from '../runtime';

interface Api {
  request(path: string, init: RequestInit): Promise<Response> | Response;
}

const MAX_BODY_BYTES = 64 * 1024;

/** Answers one MCP request. Its tools call the API with the request's own credentials. */
export async function answerMcp(request: Request, api: Api): Promise<Response> {
  const baseUrl = baseUrlFor(request.headers);
  // The protocol asks for this check, so that another site's page cannot use a person's session.
  const origin = request.headers.get('origin');
  if (origin !== null && origin !== new URL(baseUrl).origin) {
    throw new HttpProblem(403, `A page of ${origin} may not use this server.`);
  }
  const headers = new Headers(request.headers);
  headers.delete('accept-encoding');
  const server = new ServerReader(baseUrl, (path) => api.request(path, { headers }));

  const { createMcpHandler } = await import('@modelcontextprotocol/server');
  const { createMcpServer } = await import('@/server/mcp/tools');
  const options = { maxRequestBodySize: MAX_BODY_BYTES, maxSubscriptions: 0 };
  return createMcpHandler(() => createMcpServer(async () => server), options).fetch(request);
}
