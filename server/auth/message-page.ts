import { html } from '@/lib/share/html-file/markup';
import type { Markup } from '@/lib/share/html-file/markup';
import { STYLE } from '@/lib/share/html-file/style';
import type { RequestHeaders } from './identity/identity';

/** The router puts in this request header the nonce that inline styles need. */
export const NONCE_HEADER = 'x-nonce';

interface Message {
  title: string;
  text: string;
  action?: { label: string; url: string };
  head?: Markup;
}

const CARD_STYLE = `
main { max-width: 560px; margin-top: 16vh; }
main > .panel { padding: 24px; }
.action { justify-self: start; margin-top: 4px; padding: 6px 14px; border-radius: 6px;
  background: var(--accent); color: var(--panel); font-weight: 600; text-decoration: none; }`;

export function htmlResponse(status: number, page: string): Response {
  const headers = {
    'content-type': 'text/html; charset=utf-8',
    'cache-control': 'no-store',
    'x-robots-tag': 'noindex',
  };
  return new Response(page, { status, headers });
}

export function redirect(location: string, cookies: string[] = []): Response {
  const headers = new Headers({ location, 'cache-control': 'no-store' });
  for (const cookie of cookies) headers.append('set-cookie', cookie);
  return new Response(null, { status: 302, headers });
}

/** For someone who is not signed in, and so cannot load the dashboard's own pages. */
export function messagePage(status: number, headers: RequestHeaders, message: Message): Response {
  const { title, text, action, head } = message;
  const nonce = headers.get(NONCE_HEADER) ?? '';
  const style = { markup: `<style nonce="${nonce}">${STYLE}${CARD_STYLE}</style>` };
  const page = html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="color-scheme" content="light dark" />
        <title>${title} · Crosscheck</title>
        ${head} ${style}
      </head>
      <body>
        <main>
          <div class="panel stack">
            <small>Crosscheck</small>
            <h1>${title}</h1>
            <p>${text}</p>
            ${action && html`<a class="action" href="${action.url}">${action.label}</a>`}
          </div>
        </main>
      </body>
    </html>`;
  return htmlResponse(status, page.markup);
}
