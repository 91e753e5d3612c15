// Reads kubeconfig files as kubectl does. The fields keep the names that they have in the file.
import { existsSync, readFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import path from 'node:path';
import { CORE_SCHEMA, loadAll, mergeTag, YAMLException } from 'js-yaml';
import * as z from 'zod';
import { asText, isObject, objectsIn } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import { messageOf, UserError } from '@/server/common/user-error';
import { readYamlText } from '@/server/common/yaml-text';
import { kubeconfigFiles, runsInPod, SERVICE_ACCOUNT_TOKEN } from '../kubeconfig-files';

const text = z.string().optional();
const texts = z.array(z.coerce.string());
const contextSchema = z.object({ cluster: text, user: text, namespace: text });

const clusterSchema = z.object({
  server: z.string().transform((server) => server.replace(/\/$/, '')),
  'certificate-authority': text,
  'certificate-authority-data': text,
  'insecure-skip-tls-verify': z.boolean().optional(),
  'tls-server-name': text,
  'proxy-url': text,
  extensions: z.array(z.object({ name: text, extension: z.unknown().optional() })).optional(),
});

const execSchema = z.object({
  apiVersion: text,
  command: z.string(),
  args: texts.default([]),
  env: z.array(z.object({ name: z.string(), value: z.coerce.string().default('') })).default([]),
  installHint: text,
  provideClusterInfo: z.boolean().optional(),
  interactiveMode: text,
});

const userSchema = z.object({
  token: text,
  tokenFile: text,
  username: text,
  password: text,
  'client-certificate': text,
  'client-certificate-data': text,
  'client-key': text,
  'client-key-data': text,
  exec: execSchema.optional(),
  'auth-provider': z
    .object({ name: z.string(), config: z.record(z.string(), z.coerce.string()).default({}) })
    .optional(),
  as: text,
  'as-uid': text,
  'as-groups': texts.optional(),
  'as-user-extra': z.record(z.string(), texts).optional(),
});

export type KubeCluster = z.infer<typeof clusterSchema>;
export type KubeUser = z.infer<typeof userSchema>;
export type ExecConfig = z.infer<typeof execSchema>;

export interface KubeContext {
  /** Undefined in a pod, which has no kubeconfig. */
  name?: string;
  namespace: string;
  cluster: KubeCluster;
  user: KubeUser;
  /** The kubeconfig file that defines the user. */
  userFile?: string;
}

interface Kubeconfig {
  file: string;
  document: JsonObject;
}

const PATH_FIELDS = ['certificate-authority', 'client-certificate', 'client-key', 'tokenFile'];

/** A YAML error's own message quotes the file, which holds credentials. */
function causeOf(error: unknown): string {
  if (!(error instanceof YAMLException)) return messageOf(error);
  return error.mark ? `${error.reason} at line ${error.mark.line + 1}` : error.reason;
}

function readKubeconfig(file: string): Kubeconfig {
  try {
    const schema = CORE_SCHEMA.withTags(mergeTag);
    const document: unknown = loadAll(readYamlText(file), { schema })[0] ?? {};
    if (isObject(document)) return { file, document };
    throw new Error('it is not a mapping of clusters, users and contexts');
  } catch (error) {
    throw new UserError(`cannot read the kubeconfig ${file}: ${causeOf(error)}`);
  }
}

/** The first file to define a name wins. A broken entry matters only to a context that uses it. */
function findEntry<Schema extends z.ZodType>(
  configs: Kubeconfig[],
  type: 'context' | 'cluster' | 'user',
  name: string | undefined,
  schema: Schema,
): { entry: z.output<Schema>; file: string } {
  for (const { file, document } of configs) {
    const found = objectsIn(document[`${type}s`]).find((each) => asText(each.name) === name);
    if (!found) continue;
    const tidy = (field: string, value: unknown): unknown => {
      if (typeof value === 'number' && type === 'context') return String(value);
      // kubectl writes null for an empty list.
      if (typeof value !== 'string') return value ?? undefined;
      const isCommandPath = field === 'command' && path.basename(value) !== value;
      const isPath = isCommandPath || (value !== '' && PATH_FIELDS.includes(field));
      return isPath ? path.resolve(path.dirname(file), value) : value;
    };
    const { data, error } = schema.safeParse(JSON.parse(JSON.stringify(found[type] ?? {}), tidy));
    if (!error) return { entry: data, file };
    throw new Error(`its ${type} "${name}" has no valid ${error.issues[0]?.path.join('.')}`);
  }
  throw new Error(`its ${type} "${name ?? ''}" is missing`);
}

/** Like kubectl, we send no credential in the clear. `kubectl proxy` adds its own. */
function withoutCredentials(user: KubeUser): KubeUser {
  return Object.fromEntries(Object.entries(user).filter(([field]) => /^as(-|$)/.test(field)));
}

function resolveContext(configs: Kubeconfig[], name: string): KubeContext {
  const context = findEntry(configs, 'context', name, contextSchema).entry;
  const cluster = findEntry(configs, 'cluster', context.cluster, clusterSchema).entry;
  const found = context.user ? findEntry(configs, 'user', context.user, userSchema) : undefined;
  const { server, 'proxy-url': proxy } = cluster;
  const user = server.startsWith('http:') ? withoutCredentials({ ...found?.entry }) : found?.entry;

  if (!/^https?:\/\//.test(server) || !URL.canParse(server)) {
    throw new Error(`its server, ${server}, is not a URL`);
  }
  if (proxy && !URL.canParse(proxy)) throw new Error('its proxy-url is not a URL');
  const fields: Record<string, unknown> = { ...cluster, ...user };
  for (const file of PATH_FIELDS.map((field) => asText(fields[field]))) {
    if (file && !existsSync(file)) throw new Error(`the file ${file} does not exist`);
  }
  const namespace = context.namespace || 'default';
  return { name, namespace, cluster, user: user ?? {}, userFile: found?.file };
}

function fromFiles(files: string[], wanted: string | undefined): KubeContext {
  const where = `the kubeconfig ${files.join(path.delimiter)}`;
  const configs = files.filter((file) => existsSync(file)).map(readKubeconfig);
  if (configs.length === 0) throw new UserError(`${where} does not exist`);

  const documents = configs.map(({ document }) => document);
  const contexts = documents.flatMap((document) => objectsIn(document.contexts));
  const names = contexts.map((context) => asText(context.name));
  const choices = `Its contexts are: ${names.join(', ') || 'none'}`;
  const name = wanted ?? documents.map((each) => asText(each['current-context'])).find(Boolean);
  if (!name) throw new UserError(`${where} has no current context: use --context. ${choices}`);
  if (!names.includes(name)) throw new UserError(`${where} has no context "${name}". ${choices}`);
  try {
    return resolveContext(configs, name);
  } catch (error) {
    throw new UserError(`the context "${name}" in ${where} cannot be used: ${messageOf(error)}`);
  }
}

function fromPod(root: string): KubeContext {
  const { KUBERNETES_SERVICE_HOST: host = '', KUBERNETES_SERVICE_PORT: port } = process.env;
  const tokenFile = root + SERVICE_ACCOUNT_TOKEN;
  const beside = (name: string): string => path.join(path.dirname(tokenFile), name);
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const hasNamespace = existsSync(beside('namespace'));
  return {
    namespace: hasNamespace ? readFileSync(beside('namespace'), 'utf8').trim() : 'default',
    cluster: { server, 'certificate-authority': beside('ca.crt') },
    user: { tokenFile },
  };
}

/** Without a name, the current context. `root` is the file system's, as a pod sees it. */
export function loadContext(kubeconfig?: string, name?: string, root = ''): KubeContext {
  const files = kubeconfigFiles(kubeconfig);
  if (files.length > 0) return fromFiles(files, name);
  if (name === undefined && runsInPod(root)) return fromPod(root);
  const purpose = name === undefined ? '' : ` for the context "${name}"`;
  throw new UserError(
    `found no kubeconfig${purpose}: use --kubeconfig, set KUBECONFIG, or create ~/.kube/config`,
  );
}

/** A certificate or key, which a kubeconfig gives either as a file or in base64. */
export function readPem(file: string | undefined, data: string | undefined): string | undefined {
  if (file) return readFileSync(file, 'utf8');
  return data ? Buffer.from(data, 'base64').toString() : undefined;
}

export function authorityOf(cluster: KubeCluster): string | undefined {
  return readPem(cluster['certificate-authority'], cluster['certificate-authority-data']);
}
