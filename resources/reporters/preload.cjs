// Loaded by every Node that a check starts, so that a runner is found however deep in wrappers it is.
const { isMainThread } = require('node:worker_threads');

const entry = process.argv[1] ?? '';

/** Names a reporter on the command line that the runner is about to read, and keeps its usual output. */
function addReporter(runner, option) {
  const write = require('./report.cjs').openReport();
  globalThis[Symbol.for('understudy.report')] = write;
  write({ type: 'start', runner });
  const chosen = process.argv.some((word) => word.startsWith(option));
  const words = [...(chosen ? [] : [`${option}=default`]), `${option}=${__dirname}/${runner}.cjs`];
  const end = process.argv.indexOf('--');
  process.argv.splice(end < 0 ? process.argv.length : end, 0, ...words);
}

if (isMainThread && process.env.UNDERSTUDY_REPORT && !process.execArgv.includes('--test')) {
  const program = /node_modules\/(?:.*\/)?(vitest|jest)(?:\.m?js)?$/.exec(entry)?.[1];
  if (program === 'vitest') addReporter('vitest', '--reporter');
  else if (program === 'jest') addReporter('jest', '--reporters');
  else if (!entry.includes('/node_modules/') && entry.startsWith(process.env.UNDERSTUDY_WORK)) {
    require('./node-test.cjs').observe(entry);
  }
}
