export { answerQuestion } from './advisory.ts';
export { checkFit } from './context/named.ts';
export { promptHash } from './instructions.ts';
export { runAttempt } from './loop.ts';
