import { Content, Group, Item, Label, Root, Trigger } from '@radix-ui/react-dropdown-menu';
import { Check } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button';
import type { ButtonProps } from './button';

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  /** Set on each item of a group from which one is chosen. */
  checked?: boolean;
  onSelect: () => void;
}

export interface MenuProps extends Omit<ButtonProps, 'onClick'> {
  groups: { label?: string; items: MenuItem[] }[];
}

function Entry({ label, icon: Icon, checked, onSelect }: MenuItem): ReactNode {
  return (
    <Item
      {...(checked !== undefined && { role: 'menuitemradio', 'aria-checked': checked })}
      onSelect={onSelect}
      className="flex h-8 cursor-pointer items-center gap-2 rounded-md px-2 text-sm outline-none data-highlighted:bg-neutral-soft"
    >
      {Icon && <Icon aria-hidden className="size-3.5 text-muted" />}
      {label}
      {checked && <Check aria-hidden className="ml-auto size-3.5 text-accent" />}
    </Item>
  );
}

export default function OpenedMenu({ groups, ...button }: MenuProps): ReactNode {
  return (
    <Root defaultOpen modal={false}>
      <Trigger asChild>
        <Button {...button} />
      </Trigger>
      <Content
        align="end"
        sideOffset={4}
        collisionPadding={8}
        className="z-50 min-w-48 divide-y rounded-lg border border-line-strong bg-surface text-ink shadow-overlay outline-none"
      >
        {groups.map(({ label, items }, index) => (
          <Group key={index} aria-label={label} className="p-1">
            {label && <Label className="px-2 py-1 text-xs text-faint">{label}</Label>}
            {items.map((item) => (
              <Entry key={item.label} {...item} />
            ))}
          </Group>
        ))}
      </Content>
    </Root>
  );
}
