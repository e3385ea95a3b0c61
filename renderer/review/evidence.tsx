import { Box, Check, Flag as FlagIcon, type LucideIcon, Minus, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Evidence, Flag } from '../../shared/evidence.ts';
import { formatCount, reveal } from '../../shared/format.ts';
import type { SandboxReport } from '../../shared/sandbox.ts';
import { formatTests } from '../job/entries.ts';
import { Link } from '../ui/link.tsx';

type Mark = [LucideIcon, tone: string];
const NEUTRAL: Mark = [Minus, 'quiet'];
const markOf = (holds: boolean): Mark => (holds ? [Check, 'good'] : [X, 'bad']);

function some(names: string[]): string {
  const shown = names.slice(0, 5).join('\n');
  return names.length > 5 ? `${shown}\nand ${formatCount(names.length - 5)} more` : shown;
}

function Point({ mark: [Icon, tone], title, detail }: { mark: Mark; title: string; detail?: string }): ReactNode {
  return (
    <div className="point">
      <Icon className={`tone-${tone}`} />
      <p>{reveal(title)}</p>
      {detail && <p className="muted small">{reveal(detail)}</p>}
    </div>
  );
}

/** What Understudy itself saw. Nothing here is the model's word. */
export function EvidenceList({ evidence, sandbox }: { evidence: Evidence; sandbox: SandboxReport | null }): ReactNode {
  const { kind, before, after, fixed, broken, still_failing, replications, held_out } = evidence;
  const replicated = replications.passed >= replications.required;
  const uncounted = 'The number of tests is unknown.';
  return (
    <section>
      <h3>Evidence</h3>
      <Point
        mark={NEUTRAL}
        title={kind === 'fix' ? 'Failed before' : 'Before'}
        detail={before ? formatTests(before) : uncounted}
      />
      <Point
        mark={markOf(replications.passed > 0)}
        title={replications.passed > 0 ? 'Passed after' : 'Not proved after'}
        detail={after ? formatTests(after) : uncounted}
      />
      {fixed.length > 0 && <Point mark={markOf(true)} title="Turned green" detail={some(fixed)} />}
      {broken.length > 0 && <Point mark={markOf(false)} title="Turned red" detail={some(broken)} />}
      {still_failing.length > 0 && (
        <Point mark={[TriangleAlert, 'warn']} title="Still failing" detail={some(still_failing)} />
      )}
      <Point mark={markOf(replicated)} title={`${replications.passed} of ${replications.required} fresh runs passed`} />
      <Point
        mark={markOf(evidence.protected_intact)}
        title={evidence.protected_intact ? 'Protected files intact' : 'A protected file changed'}
      />
      {held_out && <Point mark={markOf(held_out === 'passed')} title={`Held-out checks ${held_out}`} />}
      {kind === 'refactor' && (
        <Point
          mark={[TriangleAlert, 'warn']}
          title="Weaker evidence"
          detail="A refactor only shows that the checks stayed green."
        />
      )}
      {sandbox && (
        <Point
          mark={[Box, 'quiet']}
          title={`Ran in ${sandbox.engine}`}
          detail={[
            sandbox.image,
            sandbox.enforced.join(', '),
            sandbox.monitored.length > 0 && `Watched: ${sandbox.monitored.join(', ')}`,
          ]
            .filter(Boolean)
            .join('\n')}
        />
      )}
    </section>
  );
}

/** A flag on one of `paths` leads to its line in the diff. */
export function FlagList(props: { flags: Flag[]; paths: Set<string>; onChoose(flag: Flag): void }): ReactNode {
  return (
    <section>
      <h3>Look closely</h3>
      {props.flags.map((flag, index) => {
        const place = flag.path === null ? undefined : [flag.path, flag.line].filter(Boolean).join(':');
        const point = <Point mark={[FlagIcon, 'warn']} title={flag.message} detail={place} />;
        if (flag.path === null || !props.paths.has(flag.path)) return <div key={index}>{point}</div>;
        return (
          <Link key={index} to={`flag-${index}`} className="flag-link" onFollow={() => props.onChoose(flag)}>
            {point}
          </Link>
        );
      })}
    </section>
  );
}
