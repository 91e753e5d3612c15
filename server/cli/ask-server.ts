// `scan` and `explain` with --server. A running server has watched for long, so it knows of flapping,
// reverted changes and other things that one look at a cluster cannot show.
import { inboxSchema } from '@/lib/api/overview';
import { problemDetailSchema } from '@/lib/api/problem';
import type { ProblemDetail } from '@/lib/api/problem';
import type { Filter } from '@/lib/api/queries';
import { resourceDetailSchema, resourceSchema, timelineSchema } from '@/lib/api/resource';
import type { ApiFinding, ApiObjectKey, ResourceDetail, Timeline } from '@/lib/api/resource';
import { resourcePath } from '@/lib/dashboard/links';
import { displayName, kindName } from '@/lib/model/kube';
import { selects } from '@/lib/model/selection';
import { RULES } from '@/lib/rules/all-rules';
import { ServerReader, unreadableKinds } from '@/server/common/server-reader';
import { UserError } from '@/server/common/user-error';
import type { ClusterOptions } from '@/server/config/config';
import type { ClusterFlags, JudgingFlags } from '@/server/config/flags';
import type { Judgement } from './judgement';
import type { ServerFlags } from './options';
import { excerpt, plainText, section } from './scan-report/plain-text';
import { MOST_SERVED, problemSection } from './scan-report/problems';

/** These would change how something is read or judged, which a server has already done. */
const LOCAL_FLAGS = {
  kubeconfig: '--kubeconfig',
  context: '--context',
  profile: '--profile',
  localLogs: '--logs',
  at: '--at',
  wait: '--wait',
  demo: '--demo',
};
const SHOWN_HISTORY = 15;

type Flags = ServerFlags & ClusterFlags & JudgingFlags;

export function connectToServer(paths: string[], flags: Flags): ServerReader {
  const { server = '', token, clusterName: [cluster] = [] } = flags;
  const local = [
    paths.length > 0 && 'a capture',
    flags.builtinProfiles === false && '--no-builtin-profiles',
    flags.logs === false && '--no-logs',
    ...Object.entries(LOCAL_FLAGS).map(([name, flag]) => name in flags && flag),
  ].find(Boolean);
  if (local) throw new UserError(`${local} cannot be given with --server or CROSSCHECK_SERVER`);
  return ServerReader.at(server, {
    ...(token && { authorization: `Bearer ${token}` }),
    ...(token && cluster && { 'x-crosscheck-cluster': cluster }),
  });
}

/** One at a time, because each is a lot of work for the server. */
async function problemsOf(server: ServerReader, filters: Filter[]): Promise<ProblemDetail[]> {
  const ids = new Set<string>();
  for (const filter of filters) {
    const { problems } = await server.get('inbox', inboxSchema, { ...filter, limit: MOST_SERVED });
    for (const { id } of problems) ids.add(id);
  }
  const details = [];
  for (const id of [...ids].slice(0, MOST_SERVED))
    details.push(await server.get(`problems/${id}`, problemDetailSchema));
  return details;
}

export async function judgementOfServer(
  server: ServerReader,
  { clusterNames, namespaces, selection, selector }: ClusterOptions,
  needsEveryKind: boolean,
): Promise<Judgement> {
  const { sources, faults, warnings, ...state } = await server.state(clusterNames);
  const kinds = state.kinds.filter((kind) => selects(selection, kind));
  faults.push(...unreadableKinds(kinds, 'failing'));
  (needsEveryKind ? faults : warnings).push(...unreadableKinds(kinds, 'forbidden'));

  const filters = sources.flatMap(({ key }) =>
    (namespaces.length > 0 ? [...new Set(namespaces)] : [undefined]).map((namespace) => ({
      source: key,
      namespace,
      labels: selector,
    })),
  );
  const selected = new Set(kinds.map(kindName));
  const served = (await Promise.all(filters.map((filter) => server.allResources(filter))))
    .flat()
    .filter((resource) => selected.has(kindName(resource)))
    .map((resource) => resourceSchema.parse(resource));
  const at = Math.max(...sources.map(({ now }) => Date.parse(now)), 0) || Date.now();
  const servedProblems = await problemsOf(server, filters);
  return { at, clusters: [], served, servedProblems, faults, warnings };
}

const nameOf = (key: ApiObjectKey): string =>
  displayName({ ...key, namespace: key.namespace ?? '' });
const resting = (grounds?: { on: string }): string[] =>
  grounds ? [`  This rests on ${grounds.on}.`] : [];

function findingLines(finding: ApiFinding): string[] {
  const { rule, severity, since, summary, mutedBy } = finding;
  return [
    `${rule} (${mutedBy ? 'muted' : severity}) since ${since}: ${summary}`,
    ...resting(finding.grounds),
    ...finding.evidence.map(({ at, source, text }) => `  ${at} ${source}: ${excerpt(text)}`),
    `  Confirm: ${finding.command}`,
    `  Next: ${RULES[rule].nextStep}`,
  ];
}

function historyLines({ conditions, findings, gaps }: Timeline): string[] {
  const changes = conditions.flatMap(({ type, spans }) =>
    spans.map(({ from, status, reason }) => [from, `${type}=${status} ${reason ?? ''}`]),
  );
  const turns = findings.flatMap(({ rule, openedAt, closedAt, resolution }) => [
    [openedAt, `${rule} opened`],
    ...(closedAt ? [[closedAt, `${rule} closed: ${resolution}`]] : []),
  ]);
  const lines = [...changes, ...turns, ...gaps.map(({ from, why }) => [from, `not seen: ${why}`])]
    .sort(([a = ''], [b = '']) => Date.parse(a) - Date.parse(b))
    .map((parts) => parts.join(' ').trim());
  const earlier = lines.length - SHOWN_HISTORY;
  return earlier > 0 ? [`… ${earlier} earlier`, ...lines.slice(earlier)] : lines;
}

function explanationOf(
  resource: ResourceDetail,
  timeline: Timeline,
  problems: ProblemDetail[],
  url: string,
): string {
  const { reported, claim, controller, links, pending = [], unchecked } = resource;
  const references = links.map(({ field, target, presence, missingKeys = [] }) => {
    const lacking = missingKeys.length > 0 ? `, without the key ${missingKeys.join(', ')}` : '';
    return `${field} → ${nameOf(target)}: ${presence}${lacking}`;
  });
  return [
    plainText(`${nameOf(resource)} in ${resource.cluster}, as of ${timeline.now}`),
    ...problems.map(problemSection),
    section('Status', [
      excerpt(`${reported}: ${claim.text}${claim.message ? `: ${claim.message}` : ''}`),
      ...resting(claim.grounds),
    ]),
    section('Findings', [
      ...resource.findings.flatMap(findingLines),
      ...pending.map(({ rule, dueAt, summary }) => `${rule} (due at ${dueAt}): ${summary}`),
    ]),
    section('References', references),
    section(
      'Controller',
      controller
        ? [`${controller.namespace}/${controller.name}`, controller.why]
        : ['None was found.'],
    ),
    section(
      'Not checked',
      unchecked.map(({ what, why }) => `${what}: ${why}`),
    ),
    section('History', historyLines(timeline)),
    plainText(url),
  ].join('\n\n');
}

export async function explainFromServer(
  kind: string,
  name: string,
  paths: string[],
  flags: Flags,
): Promise<void> {
  const { clusterName: clusterNames, namespace: namespaces = [] } = flags;
  const server = connectToServer(paths, flags);
  const state = await server.state(clusterNames);
  const { faults, linkTo } = state;
  const found = (await server.resourcesCalled(kind, name, state)).filter(
    ({ namespace }) => !namespace || namespaces.length === 0 || namespaces.includes(namespace),
  );
  const explanations = [];
  for (const { id, source, namespace, ...key } of found) {
    const filter = {
      source,
      group: key.group,
      kind: key.kind,
      namespace: namespace ?? undefined,
      name,
    };
    const problems = await problemsOf(server, [filter]);
    const resource = await server.get(`resources/${id}`, resourceDetailSchema);
    const timeline = await server.get(`resources/${id}/timeline`, timelineSchema);
    explanations.push(explanationOf(resource, timeline, problems, linkTo(resourcePath(id))));
  }
  if (found.length > 0) console.log(explanations.join('\n\n'));
  else faults.push(`the server shows you no resource called ${kind}/${name}`);
  if (faults.length > 0) throw new UserError(faults.join('\n  '));
}
