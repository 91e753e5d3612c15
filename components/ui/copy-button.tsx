'use client';

import { Check, Copy, X } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { ReactNode } from 'react';
import { Button } from './button';
import type { ButtonProps } from './button';
/** A page served over plain HTTP, as on many a VPN, has no `navigator.clipboard`. */
function copyBySelection(text: string): void {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  document.addEventListener('copy', fill);
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  if (!copied) throw new Error('The browser refused to copy.');
}

export async function copyText(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    copyBySelection(text);
  }
}

const OUTCOMES = {
  copied: { icon: Check, words: 'Copied' },
  failed: { icon: X, words: 'Could not copy' },
};

interface Props extends Omit<ButtonProps, 'onClick'> {
  text: string | (() => string);
  /** Names a button that shows only its icon. */
  label?: string;
}

export function CopyButton({ text, label, icon = Copy, children, ...props }: Props): ReactNode {
  const [outcome, setOutcome] = useState<(typeof OUTCOMES)['copied']>();
  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(undefined), 2000);
    return () => clearTimeout(timer);
  }, [outcome]);

  function copy(): void {
    copyText(typeof text === 'string' ? text : text()).then(
      () => setOutcome(OUTCOMES.copied),
      () => setOutcome(OUTCOMES.failed),
    );
  }

  return (
    <>
      <Button
        aria-label={label}
        title={label}
        icon={outcome?.icon ?? icon}
        onClick={copy}
        {...props}
      >
        {children}
      </Button>
      <span role="status" className="sr-only">
        {outcome?.words}
      </span>
    </>
  );
}
