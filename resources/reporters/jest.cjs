const { describeError } = require('./report.cjs');

const write = globalThis[Symbol.for('understudy.report')];

module.exports = class JestReporter {
  onTestResult({ path: file }, { testExecError, failureMessage, testResults }) {
    if (testExecError)
      write({ type: 'load', id: file, file, status: 'failed', message: describeError(failureMessage) });
    for (const [index, test] of testResults.entries()) {
      const repeated = testResults.findIndex((other) => other.fullName === test.fullName) < index;
      write({
        type: 'test',
        id: [file, ...test.ancestorTitles, test.title].join(' > ') + (repeated ? `[${index}]` : ''),
        file,
        status: test.status === 'passed' || test.status === 'failed' ? test.status : 'skipped',
        message: describeError(test.failureMessages[0]),
      });
    }
  }

  onRunComplete() {
    write({ type: 'end' });
  }
};
