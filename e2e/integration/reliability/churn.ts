import fc from 'fast-check';
import { eventManifest } from '../../lab/control-plane/manifests';
import type { TestApi } from '../../lab/control-plane/test-api';
import type { KubeObject } from '@/lib/model/kube';
import { secretOf } from './widget-operator';
import type { WidgetOperator } from './widget-operator';

interface Member {
  widget: KubeObject;
  hasSecret: boolean;
  event?: KubeObject;
}

const WEIGHTS = {
  replace: 10,
  recreate: 3,
  toggleSecret: 6,
  rewriteStatus: 20,
  warn: 8,
  log: 30,
  rollPod: 1,
  restartPod: 1,
};

export interface Change {
  deed: keyof typeof WEIGHTS;
  /** Chooses the Widget, and whatever else the deed leaves open. */
  pick: number;
}

export const anyChange: fc.Arbitrary<Change> = fc.record({
  deed: fc.oneof(
    ...Object.entries(WEIGHTS).map(([deed, weight]) => ({
      weight,
      arbitrary: fc.constant(deed as Change['deed']),
    })),
  ),
  pick: fc.noBias(fc.nat()),
});

/** Keeps a cluster changing at a steady size, under names and messages that never come again. */
export class Churn {
  private readonly members: Member[] = [];
  private serial = 0;

  constructor(
    private readonly api: TestApi,
    private readonly operator: WidgetOperator,
  ) {}

  async populate(size: number): Promise<void> {
    while (this.members.length < size) this.members.push(await this.create(this.newName()));
  }

  async apply({ deed, pick }: Change): Promise<void> {
    const member = this.members[pick % this.members.length];
    if (!member) throw new Error('There is no Widget to change');
    const { widget } = member;
    const isBad = Math.floor(pick / this.members.length) % 3 === 0;
    const text = `cannot paint ${this.newName()}`;
    switch (deed) {
      case 'replace':
        return this.replace(member, this.newName());
      case 'recreate':
        return this.replace(member, widget.metadata.name);
      case 'toggleSecret':
        return this.toggleSecret(member);
      case 'rewriteStatus':
        return void (await this.operator.report(widget, isBad ? 'failed' : 'ready', text));
      case 'warn':
        return this.warn(member, text);
      case 'log':
        return this.operator.log(widget, isBad ? 'error' : 'info', text);
      case 'rollPod':
        return this.operator.roll();
      case 'restartPod':
        return this.operator.restart();
    }
  }

  /** In letters, because fingerprints leave numbers out. */
  private newName(): string {
    this.serial += 1;
    const letters = [...String(this.serial)].map((digit) => 'ghjkmnpqrs'[Number(digit)]);
    return `${this.operator.name}-${letters.join('')}`;
  }

  private async create(name: string): Promise<Member> {
    await this.api.create(secretOf(this.operator.widgets.object(name)));
    return { widget: await this.operator.createWidget(name), hasSecret: true, event: undefined };
  }

  private async replace(member: Member, name: string): Promise<void> {
    await this.api.delete(member.widget);
    if (member.hasSecret) await this.api.delete(secretOf(member.widget));
    if (member.event) await this.api.delete(member.event);
    Object.assign(member, await this.create(name));
  }

  private async toggleSecret(member: Member): Promise<void> {
    const secret = secretOf(member.widget);
    await (member.hasSecret ? this.api.delete(secret) : this.api.create(secret));
    member.hasSecret = !member.hasSecret;
  }

  /** Deletes the Event before it, as its expiry would. */
  private async warn(member: Member, message: string): Promise<void> {
    if (member.event) await this.api.delete(member.event);
    const event = eventManifest(member.widget, { reason: 'PaintFailed', message });
    member.event = await this.api.create(event);
  }
}
