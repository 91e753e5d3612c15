// Everything that is known about where capture tools put their files. Content is never told by path.
import { parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { LogSource } from './log-lines';

export interface LogPlace extends LogSource {
  /** Which of the container's runs, where it is not the current one. */
  run?: string;
}

const NAMESPACE = '(?<namespace>[^/]+)';
const POD = '(?<pod>[^/]+)';
const CONTAINER = '(?<container>[^/]+?)';
const RUN = String.raw`(?:current|(?<run>[^/]+?))(?:\.insecure)?\.log`;

const LOG_PLACES = [
  // must-gather
  String.raw`namespaces/${NAMESPACE}/pods/${POD}/${CONTAINER}/\k<container>/logs/(?:rotated/)?${RUN}[^/]*`,
  // crust-gather and kubectl-gather
  String.raw`namespaces/${NAMESPACE}/(?:v1/pod|pods)/${POD}/${CONTAINER}/${RUN}`,
  // troubleshoot
  String.raw`cluster-resources/pods/logs/${NAMESPACE}/${POD}/${CONTAINER}(?:-(?<run>previous))?\.log`,
  // Cluster API
  String.raw`clusters/[^/]+/logs/${NAMESPACE}/[^/]+/${POD}/${CONTAINER}\.log`,
  // The support bundles of Harvester and Longhorn. Only a pod's name tells them from any other logs.
  String.raw`logs/${NAMESPACE}/(?<pod>[a-z][^/]*-(?:[a-z0-9]{5}|[0-9a-f]{8}|\d{1,2}))/${CONTAINER}\.log(?:\.(?<run>\d))?`,
  // kind, and a node's /var/log
  String.raw`pods/(?<namespace>[^/_]+)_(?<pod>[^/_]+)_[^/]+/${CONTAINER}/(?<run>\d+)\.log[^/]*`,
  // OpenShift Insights
  String.raw`namespaces/${NAMESPACE}/pods/${POD}/containers/${CONTAINER}/logs/[^/]+\.log`,
  String.raw`config/pod/${NAMESPACE}/logs/${POD}/(?<run>[^/]+)\.log`,
].map((pattern) => new RegExp(`(?:^|/)${pattern}$`));

export function logPlaceOf(path: string): LogPlace | undefined {
  if (!path.includes('.log')) return undefined;
  const groups = LOG_PLACES.map((place) => place.exec(path)?.groups).find(Boolean);
  return groups?.pod ? { ...groups, pod: groups.pod } : undefined;
}

/** In a file of such a name, even lines of no known format are log lines. */
export function isNamedAsLog(path: string): boolean {
  return /\.log(?:\.\d+)?(?:\.gz)?$/i.test(path);
}

const IGNORED = [
  /(?:^|\/)(?:\.git|node_modules|__MACOSX)\/|(?:^|\/)(?:\._[^/]*|\.DS_Store)$/,
  // Logs of nodes: they name resources, but are no controller's.
  /(?:^|\/)host_service_logs\/|(?:^|\/)(?:kubelet|containerd|journal|serial)\.log$/,
  // Second copies: Sylva's of its events, kind's of its logs.
  /-cluster-dump\/(?:[^/]+\/)?events\.log$|\.summary\.txt$/,
  /(?:^|\/)containers\/[^/_]+_[^/_]+_[^/]+-[0-9a-f]{64}\.log$/,
  // troubleshoot's word that a log could not be read.
  /-logs-errors\.log$/,
];

export function isIgnored(path: string): boolean {
  return IGNORED.some((pattern) => pattern.test(path));
}

const LIST_PLACES = [
  /(?:^|\/)namespaces\/([^/]+)\/[^/]+\/[^/]+$/, // must-gather
  /(?:^|\/)cluster-resources\/[^/]+\/([^/]+)\.(?:json|yaml)$/, // troubleshoot
  // cluster-info dump
  /([^/]+)\/(?:events|replication-controllers|services|daemonsets|deployments|replicasets|pods)\.(?:json|yaml)$/,
];

/** The namespace that a list at this path was asked for, which an empty list does not say itself. */
export function listedNamespaceOf(path: string): string | undefined {
  return LIST_PLACES.map((place) => place.exec(path)?.[1]).find(Boolean);
}

const MUST_GATHER =
  /(?:^|\/)(?:(?:must-gather|inspect)\.local\.\d+|cluster-scoped-resources|namespaces\/[^/]+\/core)\//;
const INSIGHTS =
  /(?:^|\/)(?:insights[^/]*\/(?:config|conditional|events)|config\/clusteroperator)\//;
const RANCHER_BUNDLE = /(?:^|\/)yamls\/(?:cluster|namespaced)\//;

/** The tools that leave objects out. The others save every object of the kinds that they save. */
export type PickingTool = 'must-gather' | 'insights';

export function pickingToolOf(paths: string[]): PickingTool | undefined {
  if (paths.some((path) => INSIGHTS.test(path))) return 'insights';
  return paths.some((path) => MUST_GATHER.test(path)) ? 'must-gather' : undefined;
}

/** Made by support-bundle-kit, which Harvester and Longhorn use. */
export function isInRancherBundle(path: string): boolean {
  return RANCHER_BUNDLE.test(path);
}

/** For crust-gather's file of later changes to an object, the file of its first state. */
export function recordedFileOf(path: string): string | undefined {
  return OBJECT_TREE.test(path) && path.endsWith('.patch')
    ? path.replace(/patch$/, 'yaml')
    : undefined;
}

/** Elsewhere, a line that holds only a time may be any field that someone printed. */
export function isTimestampFile(path: string): boolean {
  return /(?:^|[/.])timestamp(?:\.gz)?$/.test(path);
}

const TIME_IN_NAME =
  /(?:support-bundle-|kubectl-api-response-)(\d{4})-?(\d\d)-?(\d\d)[T-](\d\d)[_:]?(\d\d)[_:]?(\d\d)/;

/** troubleshoot and Sylva put the time in a name, in a zone that they do not say. Read as UTC. */
export function localTimeOf(path: string): Time | undefined {
  const [, year, month, day, hour, minute, second] = TIME_IN_NAME.exec(path) ?? [];
  return year ? parseTime(`${year}-${month}-${day}T${hour}:${minute}:${second}Z`) : undefined;
}

/** kubectl-gather stamps each object. */
export const TAKEN_ANNOTATION = 'kubectl-gather.nirs.github.com/cluster-time';

export interface ClusterFolder {
  path: string;
  /** Set where the layout names the cluster, rather than merely keeping it in a folder. */
  name?: string;
}

/** Where the tree of one cluster's objects begins. A namespace below it may be called anything. */
const OBJECT_TREE =
  /(?:^|\/)(?:namespaces\/[^/]+\/|cluster\/[^/]+\/[^/]|cluster-resources\/|cluster-scoped-resources\/)/;
const NAMED_CLUSTER =
  /^.*?(?:^|\/)(?:clusters\/([^/]+)(?=\/(?!logs\.txt$))|([^/]+)-cluster-dump(?=\/)|crust-gather\/([^/]+)(?=\/$))/;
/** must-gather has a folder for each image, and Insights one for what an alert made it collect. */
const PART_OF_CLUSTER =
  /(?:^|\/)[^/]+-sha256-[0-9a-f]+$|\/conditional$|(?<=must-gather\.local\.\d+)\/[^/]+$/;

export function clusterFolderOf(path: string): ClusterFolder | undefined {
  const tree = OBJECT_TREE.exec(path);
  const root = tree ? path.slice(0, tree.index).replace(PART_OF_CLUSTER, '') : undefined;
  const named = NAMED_CLUSTER.exec(root === undefined ? path : `${root}/`);
  const name = named?.slice(1).find(Boolean);
  const folder = root ?? named?.[0];
  return folder === undefined ? undefined : { path: folder, name };
}

/** Whether a capture tool put the file among a cluster's objects, so that nobody pasted it. */
export function isInObjectTree(path: string): boolean {
  return OBJECT_TREE.test(path) || RANCHER_BUNDLE.test(path) || INSIGHTS.test(path);
}

/** Beside a container's logs, must-gather saves its metrics and health in files named `.json`. */
export function isMeantForObjects(path: string): boolean {
  const isOfContainer = /\/pods\/[^/]+\/[^/]+\//.test(path);
  return isInObjectTree(path) && /\.(?:ya?ml|json)$/.test(path) && !isOfContainer;
}
