import { createHash } from 'node:crypto';
import { dump } from 'js-yaml';
import type { JsonObject } from '@/lib/model/json';
import { kindName } from '@/lib/model/kube';
import { rbacResource } from './needs';
import type { Attempt } from './try-need';

const RBAC = 'rbac.authorization.k8s.io';
const SECRETS_WARNING =
  '# Whoever may read Secrets can see their values, although Crosscheck keeps none.\n' +
  '# Without that permission, references to Secrets are reported as unchecked.\n';

function rulesFor(refusals: Attempt[]): JsonObject[] {
  const rules = new Map<string, { apiGroups: string[]; resources: string[]; verbs: string[] }>();
  for (const { need, forbidden: verbs } of refusals) {
    const key = `${need.kind.group} ${verbs.join()}`;
    const rule = rules.get(key) ?? { apiGroups: [need.kind.group], resources: [], verbs };
    rule.resources.push(rbacResource(need));
    rules.set(key, rule);
  }
  return [...rules.values()];
}

function subjectFor(user: string): JsonObject {
  const [, namespace, name] = /^system:serviceaccount:([^:]+):(.+)$/.exec(user) ?? [];
  if (name) return { kind: 'ServiceAccount', namespace, name };
  return { kind: 'User', apiGroup: RBAC, name: user };
}

/** A role holds only what is lacking now, so reusing a name would replace an earlier grant. */
function roleName(user: string, rules: JsonObject[]): string {
  const hash = createHash('sha256').update(JSON.stringify([user, rules]));
  return `crosscheck-${hash.digest('hex').slice(0, 8)}`;
}

/** Roles and bindings for exactly what was refused, as YAML. Empty if nothing was. */
export function leastRbac(attempts: Attempt[]): string {
  const refusals = attempts.filter(({ forbidden }) => forbidden.length > 0);
  const user = refusals.map((refusal) => refusal.user).find(Boolean) ?? 'YOUR-USER';
  const scopes = new Set(refusals.map(({ namespace }) => namespace));
  const manifests = [...scopes].flatMap((scope) => {
    const rules = rulesFor(refusals.filter(({ namespace }) => namespace === scope));
    const kind = scope === '' ? 'ClusterRole' : 'Role';
    const metadata = { name: roleName(user, rules), namespace: scope || undefined };
    const roleRef = { apiGroup: RBAC, kind, name: metadata.name };
    const subjects = [subjectFor(user)];
    return [
      { apiVersion: `${RBAC}/v1`, kind, metadata, rules },
      { apiVersion: `${RBAC}/v1`, kind: `${kind}Binding`, metadata, roleRef, subjects },
    ];
  });

  // kubectl reads YAML 1.1, where a bare `no` or `on` is a boolean.
  const documents = manifests.map(
    (manifest) => `---\n${dump(manifest, { noRefs: true, flowLevel: 3 })}`,
  );
  const grantsSecrets = refusals.some(({ need }) => kindName(need.kind) === 'Secret');
  return (grantsSecrets ? SECRETS_WARNING : '') + documents.join('');
}
