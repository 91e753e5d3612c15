import type { Resource } from '@/lib/api/resource';
import { kindName } from '@/lib/model/kube';
import { evidenceLabel, evidenceNote } from './digest';
import { excerpt, plainText } from './plain-text';
import { claimOf } from './report';
import type { ScanReport } from './report';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

function escaped(text: string): string {
  return plainText(text).replace(/[&<>"]/g, (character) => ENTITIES[character] ?? '');
}

/** One test case for each resource. It fails exactly where it makes `scan` exit 1. */
export function junitReport({ at, resources, failures, faults, warnings }: ScanReport): string {
  const tests = resources.length + faults.length;
  const counts = `tests="${tests}" failures="${failures.size}" errors="${faults.length}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="crosscheck" ${counts}>`,
    `  <testsuite name="crosscheck scan" ${counts} timestamp="${at.slice(0, 19)}">`,
    ...faults.map(
      (fault) =>
        `    <testcase classname="crosscheck" name="read the cluster"><error message="${escaped(fault)}"/></testcase>`,
    ),
    ...resources.map((resource) => testCase(resource, failures.get(resource.id))),
    `    <system-err>${warnings.map(escaped).join('\n')}</system-err>`,
    '  </testsuite>',
    '</testsuites>',
  ].join('\n');
}

function testCase(resource: Resource, reasons: string[] | undefined): string {
  const className = escaped(`${resource.cluster}.${kindName(resource)}`);
  const name = escaped([resource.namespace, resource.name].filter(Boolean).join('/'));
  const details = detailsOf(resource).map(escaped).join('\n');
  const body = reasons
    ? `<failure message="${escaped(excerpt(reasons.join('; ')))}">${details}</failure>`
    : `<system-out>${details}</system-out>`;
  return `    <testcase classname="${className}" name="${name}">${body}</testcase>`;
}

function detailsOf(resource: Resource): string[] {
  return [
    `Reports ${resource.reported}: ${excerpt(claimOf(resource))}`,
    ...resource.findings.flatMap(({ severity, rule, summary, evidence, command, mutedBy }) => [
      `${mutedBy ? 'muted' : severity} ${rule}: ${summary}`,
      ...evidence.map(
        (item) => `  ${evidenceLabel(item)} ${excerpt(item.text)}${evidenceNote(item)}`,
      ),
      `  Confirm: ${command}`,
    ]),
    ...(resource.pending ?? []).map(
      ({ rule, summary, dueAt }) => `pending ${rule}, due at ${dueAt}: ${summary}`,
    ),
    ...resource.unchecked.map(({ what, why }) => `Unchecked: ${what}: ${why}`),
  ];
}
