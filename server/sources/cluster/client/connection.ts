import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http';

export interface WireRequest {
  /** With its query. */
  path: string;
  headers: OutgoingHttpHeaders;
  /** Makes it a POST. Only for access and token reviews, which change nothing. */
  review?: string;
  /** Aborting it ends the request, also while its body is being read. */
  signal: AbortSignal;
}

export interface WireResponse {
  status: number;
  headers: IncomingHttpHeaders;
  /** Throws if it is cut short. */
  body: AsyncIterable<Buffer>;
}

export interface Connection {
  readonly isOpen: boolean;
  readonly hasRoom: boolean;
  send(request: WireRequest): Promise<WireResponse>;
  close(): void;
}

export function methodOf({ review }: WireRequest): string {
  return review === undefined ? 'GET' : 'POST';
}
