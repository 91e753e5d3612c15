import clsx from 'clsx';
import { useEffect, useEffectEvent, useState } from 'react';
import type { ComponentProps, ReactNode } from 'react';
import { useView } from './use-view';

const TYPING_PAUSE = 200;

interface Props extends ComponentProps<'input'> {
  name: 'q' | 'namespace' | 'labels';
  label: string;
}

/** Text is searched as it is typed. Half a namespace or selector means nothing, so those wait. */
export function TextFilter({ name, label, className, ...input }: Props): ReactNode {
  const [{ [name]: value = '' }, changeView] = useView();
  const [draft, setDraft] = useState(value);
  const [seen, setSeen] = useState(value);
  const typed = draft.trim();
  if (value !== seen) {
    // Something else changed the filter, such as Back or "Clear filters".
    if (value !== typed) setDraft(value);
    setSeen(value);
  }

  // Refining a search replaces it in the history, so that one Back undoes the whole search.
  const apply = (): void =>
    changeView({ [name]: typed }, name === 'q' && value && typed ? 'replace' : 'push');
  const applyLater = useEffectEvent(apply);
  useEffect(() => {
    if (name !== 'q' || typed === value) return;
    const timer = setTimeout(() => applyLater(), TYPING_PAUSE);
    return () => clearTimeout(timer);
  }, [name, typed, value]);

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
