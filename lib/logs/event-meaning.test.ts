import { expect, it } from 'vitest';
import { classifyEvent } from './event-meaning';

const REFUSED =
  'a is forbidden: User "u" cannot update resource "widgets/status" in API group "example.com"';

it.each([
  ['Warning', 'SyncFailed', 'the broker is shut', 'error declared'],
  ['Warning', 'Stalled', 'terminal error: bad size', 'error declared final'],
  ['Warning', 'UpdateFailed', REFUSED, 'status-refused declared'],
  ['Warning', 'UpdateFailed', 'the object has been modified', 'retry declared'],
  ['Warning', 'Waiting', 'the store is not ready', 'retry guessed'],
  ['Warning', 'SyncFailed', 'failed to list *v1.Pod: pods is forbidden', 'error declared'],
  ['Warning', 'AuditSetupFailed', 'the disk is full', 'error declared'],
  ['Warning', 'PolicyViolation', 'the pod has no owner label', 'other guessed'],
  ['Warning', 'OldVersion', 'consider an upgrade', 'other guessed'],
  ['Warning', 'Renewal', 'the certificate will expire, and cannot be renewed', 'error declared'],
  ['Normal', 'Synced', 'all done', 'success guessed'],
  ['Normal', 'Created', 'Successfully created the bucket', 'success guessed'],
  ['Normal', 'SuccessfulCreate', 'Created pod cart-0', 'work guessed'],
  ['Normal', 'NotReady', 'failed to reach the broker', 'work guessed'],
  ['Normal', 'Skipped', 'reconciliation is paused', 'suspended guessed'],
  ['Normal', 'Woven', 'off the loom', 'success declared'],
])('reads the %s event %s: %s as %s', (type, reason, message, expected) => {
  const event = { isWarning: type === 'Warning', reason, message };
  const { meaning, basis, isFinal } = classifyEvent(event, 'Widget', { success: ['woven'] });
  expect(`${meaning} ${basis}${isFinal ? ' final' : ''}`).toBe(expected);
});
