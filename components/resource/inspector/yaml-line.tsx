import type { ReactNode } from 'react';

const KEY = /^(\s*(?:- )*[^\s:]+:)(?=\s|$)/;

/** Keys recede, so that values stand out. Wrapped text hangs under its own indentation. */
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
