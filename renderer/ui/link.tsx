import type { ComponentProps, ReactNode } from 'react';

/** Leads to another place in the dock. The page itself never navigates. */
export function Link({ to, onFollow, ...rest }: ComponentProps<'a'> & { to: string; onFollow(): void }): ReactNode {
  return (
    <a
      href={`#${to}`}
      draggable={false}
      onClick={(event) => {
        event.preventDefault();
        onFollow();
      }}
      {...rest}
    />
  );
}
