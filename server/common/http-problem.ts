import { STATUS_CODES } from 'node:http';
import * as z from 'zod';

export const PROBLEM_TYPE = 'application/problem+json';

export const problemDetailsSchema = z.object({
  type: z.literal('about:blank'),
  title: z.string(),
  status: z.number(),
  detail: z.string(),
});

/** A refusal, answered as RFC 9457 describes. */
export class HttpProblem extends Error {
  override readonly name = 'HttpProblem';

  constructor(
    readonly status: number,
    detail: string,
    private readonly headers: Record<string, string> = {},
  ) {
    super(detail);
  }

  toResponse(): Response {
    const { status, message: detail } = this;
    const title = STATUS_CODES[status] ?? 'Error';
    const body: z.infer<typeof problemDetailsSchema> = {
      type: 'about:blank',
      title,
      status,
      detail,
    };
    const headers = { 'content-type': PROBLEM_TYPE, 'cache-control': 'no-store', ...this.headers };
    return Response.json(body, { status, headers });
  }
}

export function notSignedIn(): HttpProblem {
  return new HttpProblem(401, 'You are not signed in.', { 'www-authenticate': 'Bearer' });
}

/** The answer to whatever a handler threw. An error that is not the client's fault is reported. */
export function toProblem(error: unknown, report: (error: unknown) => void): HttpProblem {
  // Next.js bundles its own copy of each class, so `instanceof` would not recognise them.
  const { name, message } = error instanceof Error ? error : new Error();
  if (name === 'HttpProblem') return error as HttpProblem;
  if (name === 'UserError') return new HttpProblem(400, message);
  report(error);
  return new HttpProblem(500, "Crosscheck could not answer. The cause is in the server's log.");
}
