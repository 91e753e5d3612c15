import { resolveConfig } from '@/server/config/config';
import { findTargets } from '@/server/sources/cluster/cluster-targets';
import { examine } from '@/server/sources/cluster/doctor/examine';
import { leastRbac } from '@/server/sources/cluster/doctor/least-rbac';
import { describeExamination, isReadable } from '@/server/sources/cluster/doctor/report';
import { DEFAULT_TUNING } from '@/server/sources/cluster/tuning';
import { UserError } from '@/server/common/user-error';
import type { ClusterFlags, JudgingFlags } from '@/server/config/flags';
import { plainLines } from './scan-report/plain-text';

export interface DoctorFlags extends ClusterFlags, JudgingFlags {
  rbac?: boolean;
  reviews?: boolean;
  allNamespaces?: boolean;
}

/** Returns the exit code: 1 if something cannot be read. */
export async function doctor(flags: DoctorFlags, print: (text: string) => void): Promise<number> {
  const { cluster, auth } = await resolveConfig(flags);
  const reviews = {
    access: Boolean(flags.reviews ?? auth),
    tokens: Boolean(flags.reviews ?? auth?.kubernetesTokens),
  };
  const options = { ...cluster, reviews, allNamespaces: flags.allNamespaces };
  const targets = findTargets(options, DEFAULT_TUNING);
  if (flags.rbac && targets.length > 1) {
    throw new UserError('--rbac is for one cluster at a time: choose it with --context');
  }

  const all = await Promise.all(targets.map((target) => examine(target, options, DEFAULT_TUNING)));
  const reached = all.filter(({ fault }) => !fault);
  const reports = reached.map((found) =>
    flags.rbac ? leastRbac(found.checks).trimEnd() : describeExamination(found),
  );
  const text = reports.join('\n\n\n');
  if (text) print(plainLines(text));

  const faults = all.flatMap(({ identity, fault }) =>
    fault ? `cluster ${identity.cluster}: ${fault}` : [],
  );
  if (faults.length > 0) throw new UserError(faults.join('\n  '));
  return flags.rbac || reached.every(({ checks }) => checks.every(isReadable)) ? 0 : 1;
}
