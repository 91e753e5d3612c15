import clsx from 'clsx';
import { useEffect, useState } from 'react';
import type { ComponentProps, ReactNode } from 'react';
import { changeView, useView } from './use-view';

const TYPING_PAUSE = 200;

interface Props extends ComponentProps<'input'> {
  name: 'q' | 'namespace' | 'labels';
  label: string;
}

/** Text is searched as it is typed. Half a namespace or selector means nothing, so those wait. */
export function TextFilter({ name, label, className, ...input }: Props): ReactNode {
  const value = useView()[name] ?? '';
  const [draft, setDraft] = useState(value);
  const [seen, setSeen] = useState(value);
  const [sent, setSent] = useState<string>();
  if (value !== seen) {
    // The URL's echo of what was typed must not undo what has been typed since.
    if (value !== sent) setDraft(value);
    setSeen(value);
    setSent(undefined);
  }

  useEffect(() => {
    if (sent === undefined) return;
    const isRefinement =
      name === 'q' && sent !== '' && new URLSearchParams(location.search).has(name);
    changeView({ [name]: sent }, isRefinement ? 'replace' : 'push');
  }, [name, sent]);

  const typed = draft.trim();
  useEffect(() => {
    if (name !== 'q' || typed === value) return;
    const timer = setTimeout(() => setSent(typed), TYPING_PAUSE);
    return () => clearTimeout(timer);
  }, [name, typed, value]);

  function apply(): void {
    if (typed !== value) setSent(typed);
  }

  return (
    <input
      aria-label={label}
      placeholder={label}
      autoComplete="off"
      autoCapitalize="off"
      spellCheck={false}
      value={draft}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={apply}
      onKeyDown={(event) => {
        if (event.key === 'Enter') apply();
        if (event.key === 'Escape') event.currentTarget.blur();
      }}
      className={clsx('field', value && 'border-accent/40 bg-accent-soft', className)}
      {...input}
    />
  );
}
