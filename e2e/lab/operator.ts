import type { ControlPlane } from './control-plane/control-plane';
import type { Kubelet } from './control-plane/kubelet';
import type { TestKind } from './control-plane/test-api';
import type { TestPod } from './control-plane/test-pod';
import type { JsonObject } from '@/lib/model/json';
import { guessPlural } from '@/lib/model/kind';
import type { KubeObject } from '@/lib/model/kube';
import { formatTime } from '@/lib/model/time';

export interface Site {
  plane: ControlPlane;
  kubelet: Kubelet;
}

export interface OperatorOptions<Kind extends string> {
  /** Its namespace, service account and pod are all called this. */
  name: string;
  group: string;
  kinds: Kind[];
  namespaced?: boolean;
}

/** An operator whose CRDs, rights and pod are real, and whose every deed a test scripts. */
export class ScriptedOperator<Kind extends string> {
  constructor(
    readonly kinds: Record<Kind, TestKind>,
    private readonly pod: TestPod,
  ) {}

  /** Logs as controller-runtime does, with the keys that name the resource. */
  logAbout(about: KubeObject, level: string, msg: string): void {
    const { name, namespace } = about.metadata;
    this.log(level, msg, { controllerKind: about.kind, namespace, name });
  }

  log(level: string, msg: string, fields: JsonObject = {}): void {
    this.pod.log(JSON.stringify({ level, ts: formatTime(Date.now()), msg, ...fields }));
  }
}

export async function installOperator<Kind extends string>(
  { plane: { api }, kubelet }: Site,
  { name, group, kinds, namespaced }: OperatorOptions<Kind>,
): Promise<ScriptedOperator<Kind>> {
  const created = await Promise.all(
    kinds.map(async (kind) => [kind, await api.createCrd({ group, kind, namespaced })] as const),
  );
  await api.createNamespace(name);
  const resources = kinds.map((kind) => `${guessPlural(kind)}/status`);
  await api.grant(`system:serviceaccount:${name}:${name}`, [
    { apiGroups: [group], resources, verbs: ['update'] },
  ]);
  const pod = await kubelet.runPod({
    name: `${name}-0`,
    namespace: name,
    serviceAccount: name,
    image: name,
  });
  return new ScriptedOperator(Object.fromEntries(created) as Record<Kind, TestKind>, pod);
}

export function statusWith(type: string, status: string, rest: JsonObject = {}): JsonObject {
  return { conditions: [{ type, status, lastTransitionTime: formatTime(Date.now()), ...rest }] };
}

/** Does something now and five times a second, as a controller that retries does. Returns how to stop. */
export function repeatedly(deed: () => void): () => void {
  deed();
  const timer = setInterval(deed, 200).unref();
  return () => clearInterval(timer);
}
