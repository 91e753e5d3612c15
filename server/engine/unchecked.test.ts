import { expect, test } from 'vitest';
import { harmlessCommand } from '@/lib/export/harmless-command';
import { anvil, ready } from './testing/observations';
import { verdictIn } from './testing/rule-table';

const commandForLogs = (...others) =>
  verdictIn([anvil({ status: ready() }), ...others]).unchecked.find(
    ({ what }) => what === 'controller logs',
  ).command;

const operator = anvil({ kind: 'Deployment', apiVersion: 'apps/v1', name: 'forge-operator' });

test("a capture with no log says how to collect its controller's", () => {
  expect(commandForLogs(operator)).toMatch(/^kubectl -n smithy logs deployment\/forge-operator /);
});

test('where it does not show the controller, it asks for what would', () => {
  expect(commandForLogs()).toMatch(/^kubectl get deployments,clusterroles/);
});

test('every command for what is lacking is kept when an export is opened', () => {
  const spec = { secretRef: { name: 'coal' }, configMapRef: { name: 'plans' } };
  const commands = [[], [operator]]
    .flatMap((others) => verdictIn([anvil({ spec, status: ready() }), ...others]).unchecked)
    .flatMap(({ command }) => command ?? []);
  expect(new Set(commands).size).toBe(5);
  expect(commands.map(harmlessCommand)).toEqual(commands);
});
