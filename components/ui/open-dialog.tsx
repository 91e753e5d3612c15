import { Close, Content, Description, Overlay, Portal, Root, Title } from '@radix-ui/react-dialog';
import clsx from 'clsx';
import { setNonce } from 'get-nonce';
import { X } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { Button } from './button';

export interface DialogProps {
  open: boolean;
  onClose: () => void;
  title: string;
  description?: ReactNode;
  wide?: boolean;
  /** With no heading or padding; the title is then only for screen readers. */
  bare?: boolean;
  children: ReactNode;
}

/** Radix locks scrolling with a style element, which the page's policy refuses without its nonce. */
function adoptStyleNonce(): void {
  if (typeof document === 'undefined') return;
  const nonce = document.querySelector<HTMLScriptElement>('script[nonce]')?.nonce;
  if (nonce) setNonce(nonce);
}

adoptStyleNonce();

export default function OpenDialog({
  onClose,
  title,
  description,
  wide,
  bare,
  children,
}: DialogProps): ReactNode {
  const [opener] = useState(document.activeElement);
  return (
    <Root open onOpenChange={onClose}>
      <Portal>
        <Overlay className="fixed inset-0 z-40 flex items-start justify-center overflow-y-auto bg-scrim p-3 sm:pt-[12vh]">
          <Content
            {...(!description && { 'aria-describedby': undefined })}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
            className={clsx(
              'relative w-full min-w-0 rounded-xl border border-line-strong bg-surface shadow-overlay outline-none',
              wide ? 'max-w-2xl' : 'max-w-lg',
              !bare && 'p-5',
            )}
          >
            <div className={bare ? 'sr-only' : 'mb-4 pr-8'}>
              <Title className="text-lg font-semibold wrap-anywhere">{title}</Title>
              {description && (
                <Description className="mt-1 text-muted wrap-anywhere">{description}</Description>
              )}
            </div>
            {children}
            {!bare && (
              <Close asChild>
                <Button
                  aria-label="Close"
                  icon={X}
                  variant="ghost"
                  size="sm"
                  className="absolute top-4 right-4"
                />
              </Close>
            )}
          </Content>
        </Overlay>
      </Portal>
    </Root>
  );
}
