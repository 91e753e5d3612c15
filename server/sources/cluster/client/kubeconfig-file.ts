import { readFileSync } from 'node:fs';
import path from 'node:path';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import type { Cluster, Context, User } from '@kubernetes/client-node/dist/config_types.js';
import { CORE_SCHEMA, loadAll, mergeTag, YAMLException } from 'js-yaml';
import { asObject, asText, isObject, objectsIn, stringsIn } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import { messageOf, UserError } from '@/server/common/user-error';

/** With the settings that client-node leaves out. */
export interface KubeUser extends User {
  tokenFile?: string;
  impersonateGroups?: string[];
}

export interface KubeconfigFile {
  currentContext?: string;
  contexts: Context[];
  clusters: Cluster[];
  users: KubeUser[];
}

function completeExec(exec: JsonObject, folder: string): JsonObject {
  const command = asText(exec.command) ?? '';
  const info = {
    apiVersion: exec.apiVersion,
    kind: 'ExecCredential',
    spec: { interactive: false },
  };
  return {
    ...exec,
    command: command.includes(path.sep) ? path.resolve(folder, command) : command,
    args: stringsIn(exec.args),
    env: [...objectsIn(exec.env), { name: 'KUBERNETES_EXEC_INFO', value: JSON.stringify(info) }],
  };
}

function completeUser(user: User, document: JsonObject, folder: string): KubeUser {
  const written = asObject(objectsIn(document.users).find(({ name }) => name === user.name)?.user);
  const tokenFile = asText(written?.tokenFile);
  const exec = asObject(written?.exec);
  return {
    ...user,
    exec: exec && completeExec(exec, folder),
    tokenFile: tokenFile && path.resolve(folder, tokenFile),
    impersonateGroups: stringsIn(written?.['as-groups']),
  };
}

function read(file: string): KubeconfigFile {
  const schema = CORE_SCHEMA.withTags(mergeTag);
  const document: unknown = loadAll(readFileSync(file, 'utf8'), { schema })[0] ?? {};
  if (!isObject(document)) throw new Error('it is not a mapping of clusters, users and contexts');
  const folder = path.dirname(path.resolve(file));
  const config = new KubeConfig();
  // As with kubectl, a broken entry matters only to a context that uses it.
  config.loadFromString(JSON.stringify(document), { onInvalidEntry: 'filter' });
  config.makePathsAbsolute(folder);
  return {
    currentContext: asText(config.currentContext),
    contexts: config.contexts,
    clusters: config.clusters,
    users: config.users.map((user) => completeUser(user, document, folder)),
  };
}

/** A YAML error's message quotes the file, which holds credentials. */
function causeOf(error: unknown): string {
  if (!(error instanceof YAMLException)) return messageOf(error);
  return error.mark ? `${error.reason} at line ${error.mark.line + 1}` : error.reason;
}

export function readKubeconfigFile(file: string): KubeconfigFile {
  try {
    return read(file);
  } catch (error) {
    throw new UserError(`cannot read the kubeconfig ${file}: ${causeOf(error)}`);
  }
}
