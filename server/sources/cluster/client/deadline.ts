import { SilenceError } from './api-error';

/** Ends one request when its caller gives up, or when nothing has come for too long. */
export class Deadline {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private timer?: NodeJS.Timeout;
  private wasRead = false;
  private readonly giveUp = (): void => this.controller.abort(this.caller.reason);

  constructor(private readonly caller: AbortSignal) {
    caller.throwIfAborted();
    caller.addEventListener('abort', this.giveUp);
  }

  allowSilence(length: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.controller.abort(new SilenceError(length)), length);
  }

  /** For a step that cannot itself be stopped, such as a credential plugin. */
  race<T>(step: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.signal.addEventListener('abort', () => reject(this.signal.reason as Error));
      step.then(resolve, reject);
    });
  }

  async *guard(body: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    for await (const chunk of body) {
      this.timer?.refresh();
      yield chunk;
    }
    this.signal.throwIfAborted();
    this.wasRead = true;
  }

  /** Also ends an answer that was not read to its end. */
  release(): void {
    if (!this.wasRead) this.controller.abort();
    clearTimeout(this.timer);
    this.caller.removeEventListener('abort', this.giveUp);
  }
}
