import type { ReactNode } from 'react';
import { open } from '../state/dock.ts';
import { Link } from '../ui/link.tsx';

export function JobLink({ id }: { id: string }): ReactNode {
  return (
    <Link className="job-link tone-accent" to={id} onFollow={() => open({ view: 'job', id })}>
      {id}
    </Link>
  );
}
