import {
  ago,
  anvil,
  anvilKind,
  failed,
  logged,
  progressing,
  ready,
} from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

const edited = (age, status) =>
  anvil({ generation: 3, writes: { kubectl: age }, status: { ...status, observedGeneration: 2 } });

/** The status was written after the edit, and `managedFields` name no subresource. */
const writtenLast = (generation) =>
  anvil({
    generation,
    status: { ...ready(), observedGeneration: 2 },
    metadata: {
      managedFields: [
        { manager: 'kubectl', time: ago(30), fieldsV1: { 'f:spec': {} } },
        { manager: 'forge', time: ago(29), fieldsV1: { 'f:status': {} } },
      ],
    },
  });
const crd = (hasStatusSubresource) => ({
  type: 'kind',
  kind: { ...anvilKind(true).kind, hasStatusSubresource },
});

testRule('stale-generation', {
  fires: {
    'several edits of unknown age': [
      'generation 5',
      [anvil({ generation: 5, status: { ...ready(), observedGeneration: 2 } })],
    ],
    'a status subresource before Kubernetes 1.22': [
      'for generation 2',
      [crd(true), writtenLast(3)],
    ],
    'an edit after its controller last said it was paused': [
      'for generation 2',
      [edited(20, ready()), logged('info', 'Reconciliation is paused', [40])],
    ],
    'an edit that was never observed': [
      'for generation 2, and the spec is at generation 3',
      [edited(20, ready())],
    ],
    'a second edit on top of an unobserved one': [
      'generation 4',
      [
        edited(20, ready()),
        anvil({
          generation: 4,
          spec: { size: 2 },
          writes: { kubectl: 1 },
          status: { ...ready(), observedGeneration: 2 },
          watched: 1,
        }),
      ],
    ],
  },
  hints: {
    'a long lag that status writes may explain': [writtenLast(6)],
    'an edit of unknown age': [
      anvil({ generation: 3, status: { ...ready(), observedGeneration: 2 } }),
    ],
  },
  isPending: { 'a fresh edit': [edited(1, ready())] },
  staysQuiet: {
    'a controller that says it is paused': [
      edited(20, ready()),
      logged('info', 'Reconciliation is paused', [20]),
    ],
    'a lag of one that a status write explains': [writtenLast(3)],
    'many writes to a status that has no subresource': [crd(false), writtenLast(6)],
    'an honest failure': [edited(20, failed(19))],
    'work that began after the edit': [edited(20, progressing(19))],
    'a current status': [anvil({ generation: 3, status: { ...ready(), observedGeneration: 3 } })],
  },
});
