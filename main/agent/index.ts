export { answerQuestion } from './advisory.ts';
export { checkFit } from './context/fit.ts';
export { runAttempt } from './loop.ts';
