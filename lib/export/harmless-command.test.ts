import fc from 'fast-check';
import { expect, it } from 'vitest';
import { getEvents, getSelf, grepLog } from '@/lib/rules/kubectl';
import { COMMAND_LEFT_OUT, harmlessCommand } from './harmless-command';

it('keeps what the rules write, whatever the names', () => {
  const word = fc.string({ minLength: 1 });
  const property = fc.property(word, word, word, (context, namespace, name) => {
    const dossier = {
      kubectl: { context, resourceName: () => 'relays.example.com' },
      facts: { key: { kind: 'Relay', namespace, name } },
    };
    for (const command of [
      getSelf(dossier, '--show-managed-fields'),
      getEvents(dossier),
      grepLog(dossier, 'relays/operator-0/manager', 'relays'),
      grepLog(dossier, name, undefined),
    ]) {
      expect(harmlessCommand(command)).toBe(command);
    }
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

it.each([
  'kubectl delete relay orders',
  'kubectl get relays; echo more',
  'kubectl get relays\necho more',
  'kubectl get "$(echo relays)"',
  'kubectl get relays > saved',
  'kubectl get relays | sort',
  'kubectl get relays --kubeconfig other',
  "kubectl get relays '--kubeconfig=other'",
  'echo kubectl get relays',
])('leaves out %j', (command) => {
  expect(harmlessCommand(command)).toBe(COMMAND_LEFT_OUT);
});
