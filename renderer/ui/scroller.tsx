import type { ComponentProps, ReactNode } from 'react';

/** A region that scrolls, which the keyboard can reach even when it holds only text. */
export function Scroller({
  label,
  className = 'page',
  ...rest
}: ComponentProps<'section'> & { label: string }): ReactNode {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: without focus it could not be scrolled by key
  return <section aria-label={label} className={`scroller ${className}`} tabIndex={0} {...rest} />;
}
