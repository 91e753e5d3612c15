import { unescape } from 'node:querystring';
import { SECOND } from '@/lib/model/time';
import { readSecret } from '@/server/config/secret-source';
import { proxiedFetch } from '@/server/common/proxied-fetch';
import { UserError } from '@/server/common/user-error';
import type { ReceiverConfig } from '@/server/config/alerts-config';

const ANSWER_WITHIN = 10 * SECOND;
/** As Slack words a refusal: `channel_is_archived`. Any other answer might repeat the URL. */
const ERROR_CODE = /^[a-z]+(_[a-z]+){1,6}$/;

/** Its message holds no part of the URL, which is a credential. */
export class DeliveryError extends Error {
  constructor(
    message: string,
    /** How long the service asked us to wait. */
    readonly retryAfter = 0,
  ) {
    super(message);
  }
}

function retryAfterOf({ headers }: Response): number {
  const value = headers.get('retry-after') ?? '';
  return (/^\d+$/.test(value) ? Number(value) * SECOND : Date.parse(value) - Date.now()) || 0;
}

async function refusalOf(response: Response): Promise<DeliveryError> {
  const first = await response.body?.getReader().read();
  const answer = Buffer.from((first?.value as Uint8Array | undefined) ?? []).toString();
  const code = ERROR_CODE.test(answer) ? ` (${answer})` : '';
  return new DeliveryError(`it answered ${response.status}${code}`, retryAfterOf(response));
}

/** Where a receiver is. Its URL and token are read for each request, so they can be rotated. */
export class Endpoint {
  /** Throws if the URL or the token is missing or malformed. */
  constructor(
    private readonly receiver: Pick<ReceiverConfig, 'name' | 'url' | 'token'>,
    private readonly path = '',
    private readonly configFile?: string,
  ) {
    this.locate();
  }

  async post(body: unknown): Promise<void> {
    const { url, headers } = this.locate();
    const end = new AbortController();
    const late = new DeliveryError(`it did not answer within ${ANSWER_WITHIN / SECOND} s`);
    const timer = setTimeout(() => end.abort(late), ANSWER_WITHIN);
    try {
      const request = { method: 'POST', headers, body: JSON.stringify(body), signal: end.signal };
      const response = await proxiedFetch(url, request);
      if (!response.ok) throw await refusalOf(response);
      await response.body?.cancel();
    } catch (error) {
      end.abort();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  private locate(): { url: URL; headers: Record<string, string> } {
    const { name, url: urlSource, token } = this.receiver;
    const what = (part: string): string => `the ${part} of the alert receiver ${name}`;
    const text = readSecret(urlSource, what('URL'), this.configFile);
    if (!/^https?:\/\//.test(text) || !URL.canParse(text)) {
      throw new UserError(`${what('URL')} is not an http or https URL`);
    }
    const url = new URL(text);
    const base = url.pathname.replace(/\/$/, '');
    if (this.path) url.pathname = base.endsWith(this.path) ? base : base + this.path;

    const headers: Record<string, string> = { 'content-type': 'application/json' };
    if (url.username || url.password) {
      const login = Buffer.from(unescape(`${url.username}:${url.password}`));
      headers.authorization = `Basic ${login.toString('base64')}`;
      url.username = url.password = '';
    }
    if (token)
      headers.authorization = `Bearer ${readSecret(token, what('token'), this.configFile)}`;
    return { url, headers };
  }
}
