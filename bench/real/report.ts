import { signTest } from '../../main/evaluation/score/statistics.ts';
import { wilsonInterval } from '../../main/platform/wilson.ts';
import { printTable } from '../peers/report.ts';
import type { Trial } from './trial.ts';

const SIGNIFICANT = 0.05;

const count = (trials: Trial[], test: (trial: Trial) => boolean) => trials.filter(test).length;
const isVerified = ({ verified }: Trial) => verified;
const hoursOf = (trials: Trial[]) => trials.reduce((sum, { seconds }) => sum + seconds, 0) / 3600;
const hourly = (trials: Trial[]) => count(trials, isVerified) / hoursOf(trials);

function rowOf(agent: string, trials: Trial[]): string[] {
  const verified = count(trials, isVerified);
  const interval = wilsonInterval(verified, trials.length);
  const range = (scale: number, unit = '') =>
    interval.map((share) => `${Math.round(share * scale)}${unit}`).join(' to ');
  const sets = Object.entries(Object.groupBy(trials, (trial) => trial.case.split('/')[0]));
  return [
    agent,
    `${verified} of ${trials.length} (${range(100, '%')})`,
    sets.map(([set, some]) => `${set} ${count(some, isVerified)}/${some.length}`).join(', '),
    `${hourly(trials).toFixed(1)} (${range(trials.length / hoursOf(trials))})`,
    String(count(trials, ({ claimed, verified }) => claimed && !verified)),
    String(count(trials, ({ status, verified }) => status === 0 && !verified)),
    String(count(trials, ({ status }) => status === null)),
    (hoursOf(trials) * 60).toFixed(1),
  ];
}

function comparison(ours: Trial[], theirs: Trial[]): string {
  const onlyIn = (a: Trial[], b: Trial[]) =>
    count(a, (trial) => trial.verified && !b.find((other) => other.case === trial.case).verified);
  const [wins, losses] = [onlyIn(ours, theirs), onlyIn(theirs, ours)];
  const p = signTest(wins, losses);
  const ratio = hourly(theirs) > 0 ? `${(hourly(ours) / hourly(theirs)).toFixed(2)}× its tasks an hour; ` : '';
  const verdict =
    p < SIGNIFICANT
      ? `${wins > losses ? ours[0].agent : theirs[0].agent} solves more`
      : 'a difference is not established';
  return `Against ${theirs[0].agent}: ${ratio}${wins} cases only ours, ${losses} only theirs (sign test, p = ${p.toFixed(3)}): ${verdict}.`;
}

/** Only the cases that every agent has run count. */
export function printReport(all: Trial[]): void {
  const agents = new Set(all.map(({ agent }) => agent));
  const shared = all.filter((trial) => count(all, (other) => other.case === trial.case) === agents.size);
  const byAgent = Object.groupBy(shared, ({ agent }) => agent);
  const head = [
    'Agent',
    'Verified (95%)',
    'By set',
    'An hour (95%)',
    'False claims',
    'Status 0, not verified',
    'Out of time',
    'Minutes',
  ];
  printTable(
    head,
    Object.entries(byAgent).map(([agent, trials]) => rowOf(agent, trials)),
  );
  const { Understudy: ours, ...peers } = byAgent;
  for (const theirs of ours ? Object.values(peers) : []) console.log(comparison(ours, theirs));
}
