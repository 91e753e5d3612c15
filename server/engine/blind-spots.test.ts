import { describe, expect, test } from 'vitest';
import { keyOf, keyText } from '@/lib/model/kube';
import { LEASE, POD } from './built-in-kinds';
import { ANVIL, LiveEngine } from './testing/live-engine';
import { anvil, failed, GROUP, lease, operatorPod, ready } from './testing/observations';

const HAMMER = { group: GROUP, kind: 'Hammer' };

describe.each(['failing', 'forbidden'])('a kind that is %s', (state) => {
  const blind = (live, kind) => live.see(live.coverage(kind, state, 'smithy'));
  const led = () =>
    new LiveEngine().start(anvil({ status: ready() }), operatorPod(ready()), lease(0));

  test('does not make a controller down, if it is Leases', () => {
    expect(blind(led(), LEASE).wait(10).rules()).toEqual([]);
  });

  test.each([LEASE, POD])('does not make a controller well again, if it is $kind', (kind) => {
    const live = led().wait(3);
    expect(blind(live, kind).wait(1).rules()).toEqual(['controller-down']);
    live.see(live.coverage(kind, 'listed', 'smithy'), lease(-4));
    expect(live.rules()).toEqual([]);
  });

  test('opens no finding on the owner of one that may have recovered', () => {
    const hammer = anvil({ kind: 'Hammer', name: 'big', owner: 'Anvil/north', status: failed(1) });
    const live = new LiveEngine().start(anvil({ status: ready() }), hammer);
    expect(live.see(live.coverage(HAMMER, state)).wait(30).rules()).toEqual([]);
    live.see(live.coverage(HAMMER, 'listed'));
    expect(live.wait(1).rules()).toEqual(['unhealthy-dependency']);
  });

  test('closes no finding on a resource that names one', () => {
    const spec = { hammerRef: { apiVersion: `${GROUP}/v1`, kind: 'Hammer', name: 'big' } };
    const hammer = anvil({ kind: 'Hammer', name: 'big', status: failed(30) });
    const live = new LiveEngine().start(hammer, anvil({ spec, status: ready() }));
    expect(live.rules()).toEqual(['unhealthy-dependency']);
    expect(live.see(live.coverage(HAMMER, state)).rules()).toEqual(['unhealthy-dependency']);
  });

  test('is named, with since when, until it is dropped, which ends its gap', () => {
    const live = new LiveEngine().start();
    live.see(live.coverage(ANVIL, state)).wait(1);
    expect(live.engine.unreadableKinds(state)).toEqual([
      expect.stringContaining('anvils.forge.example cannot be read since 2026-03-04T12:00:00'),
    ]);
    live.see({ ...live.coverage(ANVIL, 'dropped'), selected: false });
    expect(live.engine.unreadableKinds(state)).toEqual([]);
    expect(live.batches.flatMap(({ gaps }) => gaps).at(-1).to).toBe(live.now);
  });
});

test('a Lease whose watch has gone deaf is fetched before its controller is called down', () => {
  const live = new LiveEngine().start(anvil({ status: ready() }), operatorPod(ready()), lease(0));
  for (let minute = 1; minute <= 5; minute++) {
    const renewed = lease(-minute);
    live.objects.set(keyText(keyOf(renewed.object)), renewed);
    expect(live.wait(1).rules()).toEqual([]);
  }
});
