import { memo } from 'react';
import type { ReactNode } from 'react';
import { CopyButton } from '@/components/ui/copy-button';
import { Moment } from '@/components/ui/time';
import type { ObjectAt } from '@/lib/api/resource';
import { toYaml } from '@/lib/timeline/yaml-diff';
import type { Shown } from '../live-resource';
import type { PageAxis } from '../use-axis';
import { YamlLine } from './diff';
import { RevisionBody } from './revision-body';

const Yaml = memo(function Yaml({ object }: Pick<ObjectAt, 'object'>): ReactNode {
  const lines = toYaml(object).trimEnd().split('\n');
  return (
    <div
      role="group"
      aria-label="YAML"
      tabIndex={0}
      className="max-h-144 overflow-y-auto px-4 py-3 font-mono text-xs"
    >
      {lines.map((text, index) => (
        <YamlLine key={index} text={text} />
      ))}
    </div>
  );
});

export default function ObjectTab({ shown, axis }: { shown: Shown; axis: PageAxis }): ReactNode {
  return (
    <RevisionBody shown={shown}>
      {({ revision, object }) => (
        <>
          <div className="flex items-center justify-between gap-2 border-b px-4 py-2">
            <p className="text-xs text-muted">
              As of <Moment at={revision.merged?.until ?? revision.at} now={axis.now} />.
              Credentials are masked.
            </p>
            <CopyButton size="sm" text={() => toYaml(object)}>
              Copy YAML
            </CopyButton>
          </div>
          <Yaml object={object} />
        </>
      )}
    </RevisionBody>
  );
}
