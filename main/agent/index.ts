export { answerQuestion } from './advisory.ts';
export { checkFit } from './context/fit.ts';
export { promptHash } from './instructions.ts';
export { runAttempt } from './loop.ts';
