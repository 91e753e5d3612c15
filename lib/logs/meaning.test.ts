import { describe, expect, it } from 'vitest';
import { meaningOf } from './meaning';

const record = (level, message, error, more = {}) => ({
  level,
  message,
  error,
  fields: {},
  raw: '',
  ...more,
});

const CASES = {
  error: [
    ['info', 'Got error when creating the user'],
    ['info', 'Dropping "shop/cart" out of the queue: connection refused'],
    ['warning', 'ConfigMap "prices" not found'],
    ['info', 'there was an error saving the cart'],
    ['error', 'Reconciler error', 'Secret "login" not found'],
    ['debug', 'Cannot observe the bucket', 'access denied'],
    ['info', 'Failed to reach the broker'],
    ['warning', 'cannot read the rules, skipping'],
    ['info', 'Upgrade failed: hook timed out'],
    ['warning', 'Sync of zone example.com failed, will retry'],
    ['error', 'timed out waiting for the volume'],
    ['error', 'the store is not ready', 'permission denied'],
    ['error', 'field size is deprecated and was refused'],
    ['error', 'failed to list pods', 'pods is forbidden'],
    ['error', 'failed calling webhook', 'Post "https://hook.svc:443/v": connection refused'],
  ],
  retry: [
    ['error', 'Reconciler error', 'the cluster is still initializing'],
    ['error', 'Reconciler error', 'rolling update in progress'],
    ['info', 'Cannot scale down below the minimum'],
    ['error', 'Reconciler error', 'the object has been modified; please try again'],
    ['error', 'cannot create the service', 'services "cart" already exists'],
    ['error', 'Reconciler error', 'context canceled'],
    ['error', 'Reconciler error', 'the database is not ready yet'],
    ['error', 'Reconciler error', 'etcdserver: leader changed'],
    ['warning', 'cannot read the optional overrides'],
    ['info', 'cannot find an earlier copy, skipping'],
    ['info', 'no such service, creating it', 'not found'],
    ['error', 'Failed to watch *v1.Pod: connection reset'],
  ],
  success: [
    ['info', 'Reconcile completed without errors'],
    ['info', 'All components are ready'],
    ['info', 'All resources are in sync'],
    ['info', 'Installation complete'],
    ['info', 'hooks ran, marking widget as ready'],
    ['info', 'archive is ready to use'],
    ['info', 'Successfully reconciled'],
    ['info', 'Widget reconciled successfully'],
    ['info', 'Reconcile succeeded'],
    ['info', 'Successfully rotated the keys'],
    ['info', 'archive replicated successfully'],
    ['info', 'reconciled'],
    ['info', 'database has been synced'],
    ['info', "Successfully synced 'shop/cart'"],
    ['info', 'successfully created database [cart] in [main] pool'],
    ['debug', 'Bucket is up to date'],
    ['info', 'Update is processed: 2 succeeded; 0 failed.'],
  ],
  work: [
    ['info', 'Failed pods cleaned up'],
    ['info', 'Number of runs failed: 3'],
    ['info', 'Finished reconciling'],
    ['info', 'Successfully fetched the chart'],
    ['info', 'order submitted successfully'],
    ['info', 'Reconciliation completed'],
    ['info', 'Successfully updated status'],
    ['info', 'Successfully created Service for the widget'],
    ['info', 'Deployment is up to date'],
    ['info', 'Finalizer updated successfully'],
    ['info', 'Successfully requested creation of the bucket'],
    ['info', 'checking whether the widget is ready'],
    ['info', 'Checking for jobs that failed'],
    ['info', 'Widget is no longer paused'],
    ['warning', 'pass ended with 0 errors'],
    ['warning', 'spec.size is deprecated'],
    ['debug', 'could not find it in the cache'],
  ],
  suspended: [
    ['info', 'Skipping: skip-reconcile annotation is present'],
    ['info', 'Reconciliation is paused for this object'],
    ['info', 'Skipping widget because it has the pause annotation'],
    ['warning', 'Widget is unmanaged'],
  ],
  stalled: [
    ['warning', 'failed to list *v1.Widget: widgets.example.com is forbidden'],
    ['error', 'Failed to watch', 'failed to list *v1.Widget: Unauthorized'],
    ['info', 'failed to renew lease ops/lock: timed out'],
    ['error', 'problem running manager', 'leader election lost'],
  ],
  echo: [['info', 'Event(v1.ObjectReference{Kind:"Widget"}): failed to sync']],
  other: [
    ['info', 'http: TLS handshake error from 10.0.0.1:4000: EOF'],
    ['info', 'validate update'],
  ],
};

describe('meaningOf', () => {
  describe.each(Object.entries(CASES))('%s', (meaning, cases) => {
    it.each(cases)('%s: %s', (...line) => expect(meaningOf(record(...line))).toBe(meaning));
  });

  it('counts the success of a part where that is what the resource is', () => {
    const by = (controllerKind) =>
      record('info', 'reconciled secret', undefined, { fields: { controllerKind } });
    expect(meaningOf(by('VaultSecret'))).toBe('success');
    expect(meaningOf(by('Database'))).toBe('work');
  });

  it("does not take a policy's verdict on another object for its own error", () => {
    const judging = { fields: { policy: 'need-labels' } };
    expect(meaningOf(record('info', 'validation failed', undefined, judging))).toBe('other');
    expect(meaningOf(record('info', 'validation failed'))).toBe('error');
  });

  it("lets a profile's phrases win, but not over an echo", () => {
    const phrases = { success: ['All Good'], suspended: ['hands off'], ignore: ['harmless'] };
    const echo = { logger: 'events', fields: { reason: 'Good' } };
    expect(meaningOf(record('info', 'all good now'), phrases)).toBe('success');
    expect(meaningOf(record('info', 'Hands off'), phrases)).toBe('suspended');
    expect(meaningOf(record('error', 'failed', 'a harmless race'), phrases)).toBe('other');
    expect(meaningOf(record('debug', 'all good', undefined, echo), phrases)).toBe('echo');
  });
});
