import { expect, test } from 'vitest';
import { printerCells, readPrinterColumns } from './printer-columns';

const object = {
  metadata: { annotations: { 'example.com/external-name': 'db-1' } },
  spec: { replicas: 0, paused: false, hosts: ['a', 'b'] },
  status: {
    conditions: [
      { type: 'Synced', status: 'True' },
      { type: 'Ready', status: 'False' },
    ],
  },
};

test.each([
  ['.spec.replicas', '0'],
  ['.spec.paused', 'false'],
  ['.spec.hosts', '["a","b"]'],
  ['.spec.hosts[*]', 'a'],
  ['.spec.hosts[1]', 'b'],
  ['.status.conditions[-1:].type', 'Ready'],
  ['.status.conditions[?(@.type=="Ready")].status', 'False'],
  [".status.conditions[?(@.type == 'Ready')].status", 'False'],
  ['.status.conditions[?(@.status!="True")].type', 'Ready'],
  ['.metadata.annotations.example\\.com/external-name', 'db-1'],
  [".metadata.annotations['example\\.com/external-name']", 'db-1'],
  ['.status.conditions[?(@.type=="Other")].status', undefined],
  ['.spec.constructor', undefined],
  ['.spec.hosts[', undefined],
])('%s is %s', (path, cell) => {
  expect(printerCells(object, [{ name: 'Value', path }]).Value).toBe(cell);
});

test('leaves out the columns that only `-o wide` shows', () => {
  const declared = [0, 1].map((priority) => ({
    name: `P${priority}`,
    type: 'string',
    jsonPath: '.a',
    priority,
  }));
  expect(readPrinterColumns(declared)).toEqual([{ name: 'P0', type: 'string', path: '.a' }]);
});
