import { pipeline } from 'node:stream/promises';
import { resolveConfig } from '@/server/config/config';
import type { Config } from '@/server/config/config';
import { UserError } from '@/server/common/user-error';
import { judgeOnce } from './judge-once';
import type { Judgement } from './judgement';
import type { Output, ScanFlags } from './options';
import { junitReport } from './scan-report/junit-report';
import { markdownReport } from './scan-report/markdown-report';
import { plainText } from './scan-report/plain-text';
import { reportOf } from './scan-report/report';
import type { ScanReport } from './scan-report/report';
import { textReport } from './scan-report/text-report';

const EXIT = { passed: 0, failed: 1, couldNotDoTheJob: 2 };

const FORMATS: Record<Output, (report: ScanReport) => Iterable<string>> = {
  text: (report) => [textReport(report)],
  json: jsonReport,
  markdown: (report) => [markdownReport(report)],
  junit: (report) => [junitReport(report)],
};

/** In parts, because the whole text would take as much memory as the engine does. */
function* jsonReport({ at, resources, warnings }: ScanReport): Generator<string> {
  const indented = (value: unknown, margin: string): string =>
    JSON.stringify(value, null, 2).replaceAll('\n', `\n${margin}`);
  yield `{\n  "at": "${at}",\n  "resources": [`;
  for (const [index, resource] of resources.entries()) {
    yield `${index === 0 ? '' : ','}\n    ${indented(resource, '    ')}`;
  }
  yield `\n  ],\n  "warnings": ${indented(warnings, '  ')}\n}`;
}

/** Returns the exit code. */
export async function scan(paths: string[], flags: ScanFlags): Promise<number> {
  const format = FORMATS[flags.output ?? (flags.json ? 'json' : 'text')];
  if (flags.json && format !== jsonReport)
    throw new UserError(`--json contradicts --output ${flags.output}`);
  const config = await resolveConfig(flags);
  const failOn = flags.failOn?.flat() ?? [];
  const toReport = (judgement: Judgement): ScanReport => reportOf(judgement, config.mutes, failOn);

  const isDone = (judgement: Judgement): boolean => toReport(judgement).failures.size === 0;
  const wait = flags.wait === undefined ? undefined : { duration: flags.wait, isDone };
  const { at, localLogs, timeout } = flags;
  const needsEveryKind = wait !== undefined || failOn.includes('unchecked');
  const remote = flags.server ? await import('./ask-server') : undefined;
  const judgement = await (remote
    ? remote.judgementOfServer(remote.connectToServer(paths, flags), config.cluster, needsEveryKind)
    : judgeOnce(paths, { config, at, localLogs, timeout, wait, needsEveryKind }));
  const report = toReport(judgement);
  if (report.resources.length === 0) {
    const why = whyNothingWasJudged(config, flags);
    if (why) throw new UserError([why, ...report.warnings.slice(0, 5).map(plainText)].join('\n  '));
  }

  await print(format(report));
  for (const fault of judgement.faults) console.error(`crosscheck: ${plainText(fault)}`);
  if (judgement.faults.length > 0) return EXIT.couldNotDoTheJob;
  return report.failures.size > 0 ? EXIT.failed : EXIT.passed;
}

/** A scan that judged nothing must not look like one that found nothing wrong. */
function whyNothingWasJudged({ cluster }: Config, flags: ScanFlags): string | undefined {
  const terms = [
    ...cluster.selection.select.map((pattern) => `--select ${pattern}`),
    ...cluster.selection.exclude.map((pattern) => `--exclude ${pattern}`),
    ...cluster.namespaces.map((namespace) => `--namespace ${namespace}`),
    ...(cluster.selector ? [`--selector ${cluster.selector}`] : []),
  ];
  if (terms.length > 0) return `no resource matches ${terms.join(' ')}`;
  if (flags.server) return 'the server shows you no resource';
  return flags.wait ? 'there is no resource to wait for' : undefined;
}

/** A reader that has seen enough, such as `head`, closes the pipe. That changes no verdict. */
async function print(parts: Iterable<string>): Promise<void> {
  try {
    await pipeline(withLineEnd(parts), process.stdout);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== 'EPIPE') throw new UserError(`cannot write the report: ${message}`);
  }
}

function* withLineEnd(parts: Iterable<string>): Generator<string> {
  yield* parts;
  yield '\n';
}
