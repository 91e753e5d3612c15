import { snapshotPath } from '@/lib/dashboard/links';
import { writeHtmlFile } from '@/lib/share/html-file/html-file';
import { html } from '@/lib/share/html-file/markup';
import { previewOf, previewTags } from '@/lib/share/preview';
import { anonymousPath } from '@/server/auth/anonymous-links';
import { htmlResponse, messagePage, NONCE_HEADER } from '@/server/auth/message-page';
import { baseUrlFor, currentRuntime } from '@/server/web/runtime';

/** What a link that needs no sign-in opens. It has no script, and calls no API. */
export async function GET(
  { headers }: Request,
  context: { params: Promise<{ token: string }> },
): Promise<Response> {
  const { token } = await context.params;
  const opened = await currentRuntime().signIn?.links.open(token);
  if (!opened) {
    return messagePage(404, headers, {
      title: 'This link no longer works',
      text: 'It has expired, was revoked, or is cut short. Ask whoever sent it for a new one.',
    });
  }
  const { report, type, snapshot } = opened;
  const base = baseUrlFor(headers);
  const ownUrl = base + anonymousPath(token);
  const snapshotUrl = base + snapshotPath(snapshot);
  const head = html`${previewTags(report, ownUrl, `${ownUrl}/preview.png`).map(
    ({ content, ...key }) =>
      'property' in key
        ? html`<meta property="${key.property}" content="${content}" />`
        : html`<meta name="${key.name}" content="${content}" />`,
  )}`;
  if (type === 'outsider') {
    const nonce = headers.get(NONCE_HEADER) ?? '';
    return htmlResponse(200, writeHtmlFile(report, snapshotUrl, { nonce, head }));
  }
  const { title, description } = previewOf(report);
  const action = { label: 'Open the snapshot', url: snapshotUrl };
  return messagePage(200, headers, { title, text: description, action, head });
}
