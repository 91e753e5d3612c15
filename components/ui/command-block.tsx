import { Fragment } from 'react';
import type { ReactNode } from 'react';
import { CopyButton } from './copy-button';

/** A command to paste into a terminal. Lines break between its words, not at the dash of a flag. */
export function CommandBlock({ command }: { command: string }): ReactNode {
  return (
    <div className="relative flex items-start gap-2 rounded-md border bg-sunken py-0.5 pr-0.5 pl-2.5">
      <code className="min-w-0 flex-1 py-[5px] font-mono text-xs wrap-anywhere whitespace-pre-wrap">
        {command.split(' ').map((word, index) => (
          <Fragment key={index}>
            {index > 0 && ' '}
            <span className="inline-block">{word}</span>
          </Fragment>
        ))}
      </code>
      <CopyButton text={command} label="Copy command" variant="ghost" size="sm" />
    </div>
  );
}
