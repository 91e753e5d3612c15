import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { TestContext } from 'vitest';
import { startFaultProxy } from '../../lab/control-plane/fault-proxy';
import type { FaultProxy } from '../../lab/control-plane/fault-proxy';
import { until } from '../../lab/control-plane/until';
import { CrosscheckProcess } from '../../lab/crosscheck-process';
import type { KindSummary, Source } from '@/lib/api/overview';
import type { ResourceList, StoredResource, Timeline } from '@/lib/api/resource';
import type { JsonObject } from '@/lib/model/json';
import { Stage } from './stage';
import { installWidgetOperator } from './widget-operator';
import type { WidgetOperator } from './widget-operator';

export interface Launch {
  flags?: string[];
  config?: JsonObject;
  user?: string;
  /** To be merged, in place of the one that leads through the proxy. */
  kubeconfigs?: string[];
}

/** One test's own operator, proxy and Crosscheck, so that many can share a control plane at once. */
export class Scene {
  readonly proxy: FaultProxy;
  readonly dataDir: string;
  /** The one that `serve` last started. */
  crosscheck!: CrosscheckProcess;

  constructor(
    private readonly stage: Stage,
    readonly operator: WidgetOperator,
    private readonly test: TestContext,
  ) {
    this.proxy = stage.proxy;
    this.dataDir = stage.newFolder();
  }

  async serve({ flags = [], ...launch }: Launch = {}): Promise<void> {
    this.crosscheck = this.run([], { ...launch, flags: ['--data-dir', this.dataDir, ...flags] });
    await this.crosscheck.serving();
  }

  scan(launch: Launch = {}): CrosscheckProcess {
    return this.run(['scan'], launch);
  }

  async sources(): Promise<Source[]> {
    return (await this.crosscheck.get<{ sources: Source[] }>('sources')).sources;
  }

  untilSourceIs(state: Source['state']): Promise<Source> {
    const find = async (): Promise<Source | undefined> =>
      (await this.sources()).find((source) => source.state === state);
    return until(`a source to be ${state}`, find);
  }

  async stateOfKind(kind: string): Promise<string | undefined> {
    const { kinds } = await this.crosscheck.get<{ kinds: KindSummary[] }>('kinds');
    const same = kinds.filter((summary) => summary.kind === kind);
    return (same.find(({ selected }) => selected) ?? same[0])?.state;
  }

  async resource(name: string): Promise<StoredResource | undefined> {
    return (await this.crosscheck.get<ResourceList>(`resources?name=${name}`)).resources[0];
  }

  /** Undefined for a resource that is not shown. */
  async rules(name: string): Promise<string[] | undefined> {
    return (await this.resource(name))?.findings.map(({ rule }) => rule);
  }

  async timeline(name: string): Promise<Timeline> {
    return this.crosscheck.get(`resources/${(await this.resource(name))?.id}/timeline`);
  }

  private run(
    command: string[],
    { flags = [], config, user, kubeconfigs }: Launch,
  ): CrosscheckProcess {
    const file = path.join(this.stage.newFolder(), 'crosscheck.yaml');
    writeFileSync(
      file,
      JSON.stringify({ version: 1, select: [this.operator.widgets.group], ...config }),
    );
    const KUBECONFIG = kubeconfigs?.join(path.delimiter) ?? this.stage.kubeconfig(user);
    const crosscheck = new CrosscheckProcess([...command, '--config', file, ...flags], {
      env: { KUBECONFIG },
    });
    this.test.onTestFinished(() => crosscheck.stop());
    return crosscheck;
  }
}

export async function setScene(shared: Stage, name: string, test: TestContext): Promise<Scene> {
  const stage = new Stage(shared.plane, shared.kubelet, await startFaultProxy(shared.plane));
  test.onTestFinished(() => stage.proxy.stop());
  return new Scene(stage, await installWidgetOperator(stage, name), test);
}
