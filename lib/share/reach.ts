const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** Whether a link leads each reader to their own machine, and so works only on this one. */
export function isLocalLink(url: string): boolean {
  return LOOPBACK.test(new URL(url).hostname);
}
