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
    private readonly extraHeaders: Record<string, string> = {},
  ) {
    super(detail);
  }

  get headers(): Record<string, string> {
    return { 'content-type': PROBLEM_TYPE, 'cache-control': 'no-store', ...this.extraHeaders };
  }

  get body(): string {
    const details: z.infer<typeof problemDetailsSchema> = {
      type: 'about:blank',
      title: STATUS_CODES[this.status] ?? 'Error',
      status: this.status,
      detail: this.message,
    };
    return JSON.stringify(details);
  }

  toResponse(): Response {
    return new Response(this.body, { status: this.status, headers: this.headers });
  }
}

export function notSignedIn(): HttpProblem {
  return new HttpProblem(401, 'You are not signed in.', { 'www-authenticate': 'Bearer' });
}

export function internalProblem(): HttpProblem {
  return new HttpProblem(500, "Crosscheck could not answer. The cause is in the server's log.");
}
