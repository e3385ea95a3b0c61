import {
  Ban,
  Check,
  CircleCheck,
  CircleDashed,
  CirclePlay,
  CircleSlash,
  CircleX,
  Clock,
  CornerUpLeft,
  Eye,
  type LucideIcon,
  MessageSquareText,
  TriangleAlert,
  Undo2,
  X,
  ZapOff,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Receipt } from '../../shared/receipt.ts';
import { type StandingName, standingOf } from './standing.ts';

const MARKS: Record<StandingName, [LucideIcon, tone: string]> = {
  queued: [CircleDashed, 'quiet'],
  waiting: [Clock, 'warn'],
  running: [CirclePlay, 'accent'],
  review: [Eye, 'accent'],
  answered: [MessageSquareText, 'accent'],
  verified: [Check, 'good'],
  accepted: [Check, 'good'],
  applied: [CircleCheck, 'good'],
  undone: [Undo2, 'quiet'],
  conflict: [TriangleAlert, 'warn'],
  rejected: [X, 'quiet'],
  'handed-back': [CornerUpLeft, 'warn'],
  cancelled: [CircleSlash, 'quiet'],
  interrupted: [ZapOff, 'warn'],
  refused: [Ban, 'bad'],
  failed: [CircleX, 'bad'],
};

export function StandingIcon({ job }: { job: Receipt }): ReactNode {
  const [Icon, tone] = MARKS[standingOf(job).name];
  return <Icon className={`tone-${tone}`} />;
}
