import type { CSSProperties, ReactNode } from 'react';

/** A thin bar, filled to `share` of 1. */
export function Bar({
  role,
  label,
  share,
}: {
  role: 'meter' | 'progressbar';
  label: string;
  share: number;
}): ReactNode {
  const percent = Math.round(share * 100);
  const value = { 'aria-label': label, 'aria-valuemin': 0, 'aria-valuemax': 100, 'aria-valuenow': percent };
  return <div className="bar" role={role} {...value} style={{ '--share': `${percent}%` } as CSSProperties} />;
}
