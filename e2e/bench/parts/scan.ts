import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { dump } from 'js-yaml';
import { packageRoot } from '@/server/common/package-root';
import type { Bench } from '../bench';
import { widget } from '../load/widgets';
import { median, millisecondsOf, upTo } from '../measure';
import type { Figure } from '../report';

/** Each is short, so more of them are needed for a steady median. */
const TIMES_A_RUN = 5;

// Loading extra certificates slows every start alike, which would flatter the ratio.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

function runNode(args: string[]): void {
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', env });
  if (status !== 0) throw new Error(`node ${args.join(' ')} exited with ${status}: ${stderr}`);
}

export async function* scan(bench: Bench): AsyncIterable<Figure> {
  const file = path.join(bench.folder(), 'widgets.yaml');
  const list = { apiVersion: 'v1', kind: 'List', items: upTo(5).map((index) => widget(index)) };
  writeFileSync(file, dump(list, { skipInvalid: true }));
  const args = [path.join(packageRoot, 'bin/crosscheck.js'), 'scan', file];

  const bare: number[] = [];
  const scans: number[] = [];
  while (scans.length < bench.runs * TIMES_A_RUN) {
    bare.push(await millisecondsOf(() => runNode(['-e', '0'])));
    scans.push(await millisecondsOf(() => runNode(args)));
  }
  yield { work: '`scan` of five resources in YAML', value: median(scans), unit: 'ms' };
  yield { work: 'that ÷ `node -e 0`', value: median(scans) / median(bare), unit: '×', atMost: 6 };
}
