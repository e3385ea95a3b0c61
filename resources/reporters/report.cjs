// One runner's lines in the report that a check's processes share.
const { openSync, writeSync } = require('node:fs');

const { stringify } = JSON;

/** Claims the report, so that runners which the tests start in turn stay silent. */
exports.openReport = function openReport(path = process.env.UNDERSTUDY_REPORT) {
  const file = openSync(path, 'a');
  const run = `${process.pid}-${process.hrtime.bigint()}`;
  delete process.env.UNDERSTUDY_REPORT;
  return (record) => writeSync(file, `${stringify({ run, ...record })}\n`);
};

exports.describeError = function describeError(error) {
  // A connection that fails at each of a host's addresses says why only in the errors inside it.
  const inner = error?.errors?.[0]?.syscall ? `${error.errors[0].message}\n` : '';
  const text = inner + String(error?.stack ?? error?.message ?? error ?? '');
  return text.length < 8000 ? text : `${text.slice(0, 5000)}\n...\n${text.slice(-3000)}`;
};
