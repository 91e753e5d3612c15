import clsx from 'clsx';
import { useMemo } from 'react';
import type { ReactNode } from 'react';
import { diffYaml } from '@/lib/timeline/yaml-diff';

const KEY = /^(\s*(?:- )*[^\s:]+:)(?=\s|$)/;

/** One line of YAML. Its key is dimmed, and it keeps its indentation when it wraps. */
export function YamlLine({ text }: { text: string }): ReactNode {
  const [, key = ''] = KEY.exec(text) ?? [];
  const hang = `${Math.max(0, text.search(/\S/)) + 2}ch`;
  return (
    <span
      className="block min-h-lh min-w-0 wrap-anywhere whitespace-pre-wrap"
      style={{ paddingLeft: hang, textIndent: `-${hang}` }}
    >
      <span className="text-muted">{key}</span>
      {text.slice(key.length)}
    </span>
  );
}

const LOOKS = {
  added: { Line: 'ins', sign: '+', row: 'bg-good-soft', signLook: 'text-good' },
  removed: { Line: 'del', sign: '−', row: 'bg-bad-soft', signLook: 'text-bad' },
  same: { Line: 'span', sign: '', row: '', signLook: '' },
} as const;

export function Diff({ before, after }: { before: string; after: string }): ReactNode {
  const hunks = useMemo(() => diffYaml(before, after), [before, after]);
  if (hunks.length === 0) return <p className="px-4 py-3 text-muted">No difference.</p>;
  return (
    <div className="pb-2 font-mono text-xs">
      {hunks.map(({ path, lines }, hunk) => (
        <div key={hunk}>
          {(path || hunk > 0) && (
            <p className="my-1 truncate bg-sunken px-4 text-2xs leading-5 text-faint">… {path}</p>
          )}
          {lines.map(({ change, text }, index) => {
            const { Line, sign, row, signLook } = LOOKS[change];
            return (
              <Line key={index} className={clsx('flex px-4 no-underline', row)}>
                <span className={clsx('w-4 shrink-0 select-none', signLook)}>{sign}</span>
                <YamlLine text={text} />
              </Line>
            );
          })}
        </div>
      ))}
    </div>
  );
}
