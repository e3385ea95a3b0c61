import { lazy, type ReactNode, Suspense } from 'react';

const UsagePage = lazy(async () => ({ default: (await import('./usage-page.tsx')).UsagePage }));

/** The ledger's code is fetched when its tab is first opened. */
export function UsageTab(): ReactNode {
  return (
    <Suspense>
      <UsagePage />
    </Suspense>
  );
}
