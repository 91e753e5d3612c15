import { describe, expect, it } from 'vitest';
import { LiveEngine } from './testing/live-engine';
import { ago, anvil, GROUP, logged, operatorPod, permission, ready } from './testing/observations';

const subject = anvil({ status: ready(), writes: { 'forge-operator/status': 600 } });
const running = operatorPod({ phase: 'Running', ...ready() });
const refused = (ages) =>
  logged(
    'error',
    'anvils.forge.example "north" is forbidden: User "system:serviceaccount:smithy:forge" cannot patch resource "anvils/status" in API group "forge.example" in the namespace "smithy"',
    ages,
  );
const role = (...resources) => permission([GROUP], resources);

describe('a controller that loses the permission to write the status', () => {
  it('is one finding, which ends when the permission is given back', () => {
    const live = new LiveEngine().start(subject, running, ...role('anvils', 'anvils/status'));
    live.see(...role('anvils')).wait(1.5);
    expect(live.see(refused([0, -0.5, -1.4])).rules()).toEqual([]);
    expect(live.wait(1).rules()).toEqual(['controller-down']);
    expect(live.see(...role('anvils', 'anvils/status')).rules()).toEqual([]);
  });

  it('has not got it back from a role that allows only another verb', () => {
    const updateOnly = permission([GROUP], ['anvils/status'], ['update']);
    const live = new LiveEngine().start(subject, running, ...updateOnly);
    expect(
      live
        .see(refused([0]))
        .wait(3)
        .rules(),
    ).toEqual(['controller-down']);
  });

  it('is noticed with no word in its log, also where a wildcard allowed it', () => {
    const live = new LiveEngine().start(subject, running, ...role('*'));
    live.see(...role('anvils'));
    expect(live.wait(3).rules()).toEqual(['controller-down']);
  });

  it('needs no such permission for a kind with no status subresource', () => {
    const live = new LiveEngine().start(anvil({ status: ready() }), running, ...role('*'));
    live.see(...role('anvils'));
    expect(live.wait(3).rules()).toEqual([]);
  });

  it('is not excused by roles that were the same when it was refused', () => {
    const unchanged = role('anvils/status');
    for (const { object } of unchanged) object.metadata.managedFields = [{ time: ago(600) }];
    const live = new LiveEngine().start(subject, running, ...unchanged);
    expect(live.see(refused([9, 6, 3])).rules()).toEqual(['controller-down']);
  });

  it('is not excused by a binding in another namespace', () => {
    const [clusterRole, binding] = role('anvils/status');
    const { roleRef, subjects, apiVersion } = binding.object;
    const elsewhere = anvil(
      { apiVersion, kind: 'RoleBinding', namespace: 'yard', name: 'forge' },
      { roleRef, subjects },
    );
    const live = new LiveEngine().start(subject, running, clusterRole, elsewhere);
    expect(live.see(refused([9, 6, 3])).rules()).toEqual(['controller-down']);
  });
});

describe('a controller that may make CronJobs, and no Jobs', () => {
  it('has both watched beside its resources', () => {
    const rights = permission([GROUP, 'batch'], ['anvils/status', 'cronjobs']);
    const { demands } = new LiveEngine().start(subject, running, ...rights);
    for (const kind of ['CronJob', 'Job']) {
      expect(demands).toContainEqual({ type: 'kind', group: 'batch', kind, namespace: 'smithy' });
    }
  });
});

describe('a controller that keeps logging errors about no resource', () => {
  const notes = (live) => live.verdict().unchecked.map(({ why }) => why);
  const errors = (ages) => logged('error', 'the vault answered 401', ages, { about: {} });
  const start = () => new LiveEngine().start(subject, running, ...role('anvils/status'));

  it('leaves its resources partly unchecked until the errors stop', () => {
    const live = start().see(errors([7, 5, 3, 1]));
    expect(notes(live)).toEqual(['it keeps logging errors that name no resource']);
    expect(notes(live.wait(5))).toEqual([]);
  });

  it('is not doubted for a short burst', () => {
    expect(notes(start().see(errors([2, 1])))).toEqual([]);
  });
});
