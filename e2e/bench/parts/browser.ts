import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import type { Page } from '@playwright/test';
import { FlakyLink } from '../../lab/control-plane/flaky-link';
import { LOOPBACK } from '../../lab/control-plane/ports';
import { CHROMIUM_ARGS, findChromium } from '../../lab/chromium';
import { SECOND } from '@/lib/model/time';
import type { Bench } from '../bench';
import { launchJudged } from '../launch';
import { bareDelays, churn, SERIAL_PATTERN, writesASecond } from '../load/churn';
import type { Write } from '../load/churn';
import { flap } from '../load/flapping';
import { shownAt } from '../load/open-page';
import type { Sighting } from '../load/open-page';
import { nameOf } from '../load/widgets';
import { percentile, secondsSince, waitFor } from '../measure';
import type { Figure } from '../report';

/** One write in this many is to the Widget whose page is open. */
const OPEN_WIDGET_EVERY = 50;
const SETTLE_FOR = 2 * SECOND;

/** Keeps in `sightings` when the verdict first showed each write. */
const NOTE_SIGHTINGS = `
  globalThis.sightings = [];
  new MutationObserver(() => {
    const serial = Number(${String(SERIAL_PATTERN)}.exec(document.querySelector('main').textContent)?.[1]);
    if (serial && serial !== sightings.at(-1)?.[0]) sightings.push([serial, Date.now()]);
  }).observe(document.body, { subtree: true, childList: true, characterData: true });`;

async function visit(page: Page, url: string, text: string): Promise<void> {
  await page.goto(url);
  await page.getByRole('main').getByText(text).first().waitFor({ state: 'attached' });
  await sleep(SETTLE_FOR);
}

async function scriptKilobytes(page: Page): Promise<number> {
  const fetched = await page.evaluate<{ name: string; encodedBodySize: number }[]>(
    `performance.getEntriesByType('resource').map((entry) => entry.toJSON())`,
  );
  const scripts = fetched.filter(({ name }) => new URL(name).pathname.endsWith('.js'));
  if (scripts.length === 0) throw new Error('The overview fetched no script');
  return scripts.reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0) / 1000;
}

async function pageDelays(page: Page, writes: Write[]): Promise<number[]> {
  let sightings: Sighting[] = [];
  const delayOf = ({ serial, at }: Write): number => shownAt(sightings, serial) - at;
  await waitFor('the page to show the last write', async () => {
    sightings = await page.evaluate<Sighting[]>('sightings');
    return writes.map(delayOf).every(Number.isFinite);
  });
  return writes.map(delayOf);
}

export async function* browser(bench: Bench): AsyncIterable<Figure> {
  const cluster = await bench.cluster();
  const crosscheck = await launchJudged(bench);
  const link = new FlakyLink(Number(new URL(crosscheck.process.url).port));
  bench.defer(() => link.close());
  const url = `http://${LOOPBACK}:${await link.listen()}`;
  const chrome = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_ARGS });
  bench.defer(() => chrome.close());
  const page = await chrome.newPage();

  const otherWidget = (turn: number): number => 2 + 2 * (turn % Math.floor(bench.widgets / 2 - 1));
  const indexAt = (turn: number): number => (turn % OPEN_WIDGET_EVERY ? otherWidget(turn) : 0);
  const churnOn = async (
    name: string,
    write: () => Promise<Write[]>,
  ): Promise<[Write[], Figure]> => {
    const [began, before] = [performance.now(), link.bytesAnswered];
    const writes = await write();
    const value = (link.bytesAnswered - before) / 1000 / secondsSince(began);
    return [writes, { work: `${name} pulls, during churn`, value, unit: 'KB/s', atMost: 50 }];
  };

  await visit(page, url, 'is used up');
  const kilobytes = await scriptKilobytes(page);
  yield {
    work: 'the overview’s JavaScript, compressed',
    value: kilobytes,
    unit: 'KB',
    atMost: 250,
  };
  yield (await churnOn('the overview', () => flap(bench)))[1];
  await visit(page, `${url}/resources`, 'widget-');
  yield (await churnOn('the list', () => flap(bench)))[1];

  await visit(page, `${url}/r/${await crosscheck.idOf(nameOf(0))}`, 'is in place');
  await page.evaluate(NOTE_SIGHTINGS);
  const [writes, pulled] = await churnOn('a resource’s page', () =>
    churn(cluster, bench.scaled(25, 2), indexAt),
  );
  yield pulled;
  const toOpenWidget = writes.filter(({ index }) => index === 0);
  const delays = await pageDelays(page, toOpenWidget);
  const bare = percentile(bareDelays(toOpenWidget), 99);
  yield { work: 'writes that the API server took', value: writesASecond(writes), unit: 'a second' };
  yield { work: 'a write to a bare watcher, p99', value: bare, unit: 'ms' };
  yield { work: 'a write to the open page, median', value: percentile(delays, 50), unit: 'ms' };
  const behind = percentile(delays, 99) - bare;
  yield { work: 'its p99, less the bare watcher’s', value: behind, unit: 'ms', atMost: 250 };
}
