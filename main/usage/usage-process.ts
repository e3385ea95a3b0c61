// Answers one call and exits. Logs run to gigabytes, and the controller must stay small and quick to answer.

import { readFileSync } from 'node:fs';
import { reasonOf } from '../../shared/fault.ts';
import { bookkeeper } from './bookkeeper.ts';
import type { Answer, Question } from './remote.ts';
import { openUsage } from './schema.ts';

async function answer({ home, method, request }: Question): Promise<Answer> {
  const db = openUsage(home);
  try {
    return { value: await bookkeeper(home, db)[method](request as never) };
  } finally {
    db.close();
  }
}

const question: Question = JSON.parse(readFileSync(0, 'utf8'));
process.stdout.write(JSON.stringify(await answer(question).catch((error) => ({ reason: reasonOf(error) }))));
