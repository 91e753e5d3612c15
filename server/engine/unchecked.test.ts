import { expect, test } from 'vitest';
import { anvil, ready } from './testing/observations';
import { verdictIn } from './testing/rule-table';

const commandForLogs = (...others) =>
  verdictIn([anvil({ status: ready() }), ...others]).unchecked.find(
    ({ what }) => what === 'controller logs',
  ).command;

test("a capture with no log says how to collect its controller's", () => {
  const operator = anvil({ kind: 'Deployment', apiVersion: 'apps/v1', name: 'forge-operator' });
  expect(commandForLogs(operator)).toMatch(/^kubectl -n smithy logs deployment\/forge-operator /);
});

test('where it does not show the controller, it asks for what would', () => {
  expect(commandForLogs()).toMatch(/^kubectl get deployments,clusterroles/);
});
