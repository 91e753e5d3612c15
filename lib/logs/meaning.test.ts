import { describe, expect, it } from 'vitest';
import { LogReader } from './log-reader';
import { classify } from './meaning';
import { refusalIn } from './refusal';

const record = (level, message, error, more = {}) => ({
  level,
  message,
  error,
  fields: {},
  raw: '',
  ...more,
});

const meaningOf = (...given) => classify(...given).meaning;

const forbidden = (verb, resource) =>
  `widgets.example.com "cart" is forbidden: User "system:serviceaccount:ops:loom" cannot ${verb} resource "${resource}" in API group "example.com" in the namespace "shop"`;

const CASES = {
  error: [
    ['error', 'no luck', 'Secret "cart" already exists and is not managed by us'],
    ['error', 'no luck', forbidden('create', 'widgets')],
    ['error', 'no luck', forbidden('get', 'widgets/status')],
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
    ['error', 'Reconciler error', 'the object has been modified; please try again'],
    ['error', 'cannot create the service', 'services "cart" already exists'],
    ['error', 'Reconciler error', 'context canceled'],
    ['error', 'Reconciler error', 'the database is not ready yet'],
    ['error', 'Reconciler error', 'etcdserver: leader changed'],
    ['info', 'failed to acquire lease ops/lock'],
    ['error', 'Failed to watch *v1.Pod: connection reset'],
  ],
  success: [
    ['info', "Successfully synced 'shop/deleted-items'"],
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
    ['info', 'All dependencies are ready, proceeding'],
    ['info', '0/3 replicas are ready'],
    ['info', 'the backup was never successful'],
    ['info', "the cluster isn't healthy, and no instance is ready"],
    ['info', 'making sure that the cluster is up to date'],
    ['info', 'Creation is processed: 0 succeeded; 1 failed.'],
    ['info', 'Dropping deleted item shop/cart from the queue'],
    ['warning', 'cannot read the optional overrides'],
    ['info', 'no such service, creating it', 'not found'],
    ['info', 'cannot get the claim: not found. No need to remove finalizer.'],
    ['info', 'Successfully finalized Widget'],
    ['info', 'new status {"message":"sync failed: shut"}'],
    ['info', 'the job is suspended'],
    ['info', 'node 3 lost leader 2 at term 5'],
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
    ['error', 'leader election lost'],
  ],
  fatal: [['error', 'problem running manager', 'leader election lost']],
  'status-refused': [
    ['error', 'Reconciler error', forbidden('patch', 'widgets/status')],
    ['warning', `cannot save: ${JSON.stringify(forbidden('update', 'widgets/status'))}`],
  ],
  echo: [['info', 'Event(v1.ObjectReference{Kind:"Widget"}): failed to sync']],
  other: [
    ['info', 'http: TLS handshake error from 10.0.0.1:4000: EOF'],
    ['info', 'validate update'],
    ['error', 'Server rejected event (will not retry!)', 'Event "a" is invalid'],
  ],
};

describe('classify', () => {
  describe.each(Object.entries(CASES))('%s', (meaning, cases) => {
    it.each(cases)('%s: %s', (...line) => expect(meaningOf(record(...line))).toBe(meaning));
  });

  it.each([
    ['level=error msg="no luck"', 'error declared'],
    ['level=info msg="no luck" err=shut', 'error declared'],
    ['level=info msg="failed to reach the broker"', 'error guessed'],
    ['level=info msg=again reason="failed to reach it"', 'error guessed'],
    ['level=info msg="going on" syncError="error asking it: 503"', 'error guessed'],
    ['level=warn msg="the broker is unreachable"', 'error guessed'],
    ['level=error msg="the store is not ready"', 'retry guessed'],
    ['level=error msg="no luck" err="the object has been modified"', 'retry declared'],
    ['level=info msg="Successfully reconciled"', 'success guessed'],
    ['level=error msg="Reconciler error" error="terminal error: bad size"', 'error declared final'],
    ['level=error msg="Error updating, giving up" error="not ready yet"', 'error declared final'],
    ['level=info msg="Dropping shop/cart out of the queue: shut"', 'error declared final'],
    ['level=info msg="gave up on the cart"', 'error guessed final'],
    ['level=error msg="Handler failed permanently: shut"', 'error declared final'],
    ['level=error msg="no luck" error="GET /a giving up after 5 attempt(s)"', 'error declared'],
    ['level=error msg="giving up" error="the object has been modified"', 'retry declared'],
    ['level=error msg="will not requeue" error="shut"', 'error declared final'],
    ['level=error msg="reached max retries" error="shut"', 'error declared final'],
    ['level=error msg="no luck" error="Max retries exceeded"', 'error declared'],
    ['level=info msg="nothing changed, not requeuing"', 'work guessed'],
    ['level=warn msg="reconcile failed: Shut"', 'error declared'],
    ['level=warn msg="probe failed: Shut"', 'error guessed'],
    ['level=fatal msg="no such flag"', 'fatal declared'],
    ['F0304 10:12:00.000000 1 main.go:1] no such flag', 'fatal declared'],
    ['flag provided but not defined: -size', 'fatal declared'],
    ['level=error msg="the bucket already exists"', 'retry guessed'],
    ['panic: nil map', 'fatal declared'],
    ['2025-03-04T10:12:00Z\tERROR\tsetup\tunable to start', 'fatal guessed'],
    ['2025-03-04T10:12:00Z\tDPANIC\todd number of arguments', 'error declared'],
    ['{"level":"info","record":{"error_severity":"FATAL","message":"no role"}}', 'error declared'],
    ['{"level":"error","msg":"again","reason":"the object has been modified"}', 'retry declared'],
  ])('reads %s as %s', (text, expected) => {
    const reader = new LogReader(() => 0);
    reader.push({ text });
    const { meaning, basis, isFinal } = classify(reader.flush());
    expect(`${meaning} ${basis}${isFinal ? ' final' : ''}`).toBe(expected);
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
    expect(classify(record('info', 'all good now'), phrases)).toMatchObject({
      meaning: 'success',
      basis: 'declared',
    });
    expect(meaningOf(record('info', 'Hands off'), phrases)).toBe('suspended');
    expect(meaningOf(record('error', 'failed', 'a harmless race'), phrases)).toBe('other');
    expect(meaningOf(record('debug', 'all good', undefined, echo), phrases)).toBe('echo');
  });
});

describe('refusalIn', () => {
  it('reads who was refused what', () => {
    expect(refusalIn(`no luck: ${forbidden('patch', 'widgets/status')}`)).toEqual({
      user: 'system:serviceaccount:ops:loom',
      verb: 'patch',
      resource: 'widgets',
      subresource: 'status',
      group: 'example.com',
    });
  });

  it('reads the core group through escaped quotes', () => {
    const text =
      'secrets is forbidden: User "ann" cannot list resource "secrets" in API group "" at the cluster scope';
    expect(refusalIn(JSON.stringify(text))).toEqual({
      user: 'ann',
      verb: 'list',
      resource: 'secrets',
      group: '',
    });
  });

  it('does not take a quota for a missing permission', () => {
    expect(refusalIn('pods "a" is forbidden: exceeded quota: objects')).toBeUndefined();
  });
});
