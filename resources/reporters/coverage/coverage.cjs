// Loaded by every Node of a coverage run. Writes down the lines that the wanted tests execute.
const inspector = require('node:inspector');
const { followTests } = require('./follow-tests.cjs');
const { startCoverage } = require('./v8-lines.cjs');

let coverage;

// Since version 5, Vitest leaves source maps in the code only for a debugger.
const { url } = inspector;
inspector.url = () => url() ?? (globalThis.__vitest_worker__ && 'in this process');

followTests({
  attach() {
    coverage ??= startCoverage();
  },
  begin: ({ isAlone }) => isAlone && coverage.forget(),
  end: () => coverage.save(),
});
// A test that hangs may be killed next.
process.on('understudy:hung', () => coverage?.save());
