import { anvil, ready } from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

const edit = (writer, age, spec) =>
  anvil({ spec, writes: { [writer]: age }, status: ready(), watched: age });
const start = edit('git-controller', 100, { heat: 1 });
const undone = [
  start,
  edit('kubectl-edit', 30, { heat: 2 }),
  edit('git-controller', 29, { heat: 1 }),
];

testRule('reverted-change', {
  fires: {
    'a deploy tool that overwrites a fix': [
      'shipit undid',
      [start, edit('kubectl-edit', 30, { heat: 2 }), edit('shipit', 10, { heat: 1 })],
    ],
    'a controller that puts a value back': [
      "git-controller undid kubectl-edit's change to spec.heat",
      undone,
    ],
    'a removal that is undone': [
      'spec.heat',
      [start, edit('kubectl-edit', 30, {}), edit('git-controller', 29, { heat: 1 })],
    ],
    'a write within the same second as its last': [
      'spec.heat',
      [
        start,
        anvil({
          spec: { heat: 2 },
          writes: { 'git-controller': 100, 'kubectl-edit': 100 },
          watched: 100,
        }),
        anvil({
          spec: { heat: 1 },
          writes: { 'git-controller': 100 },
          owns: { 'git-controller': 'heat' },
          watched: 100,
        }),
      ],
    ],
    'a repeat': [
      '2 times',
      [...undone, edit('kubectl-edit', 20, { heat: 2 }), edit('git-controller', 19, { heat: 1 })],
    ],
  },
  staysQuiet: {
    'a person who undoes a change': [
      start,
      edit('shipit', 30, { heat: 2 }),
      edit('kubectl-edit', 10, { heat: 1 }),
    ],
    'a tool that resumes it': [
      start,
      edit('kubectl-edit', 30, { heat: 1, suspend: true }),
      edit('shipit', 10, { heat: 1 }),
    ],
    'a writer that undoes its own change': [
      start,
      edit('git-controller', 30, { heat: 2 }),
      edit('git-controller', 29, { heat: 1 }),
    ],
    'a change to a third value': [
      start,
      edit('kubectl-edit', 30, { heat: 2 }),
      edit('git-controller', 29, { heat: 3 }),
    ],
    'a change that was made again and holds': [...undone, edit('kubectl-edit', 20, { heat: 2 })],
    'a request that is cleared when done': [
      start,
      edit('kubectl-edit', 30, { heat: 1, restart: true }),
      edit('git-controller', 29, { heat: 1 }),
    ],
  },
});
