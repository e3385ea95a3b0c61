// One runner's lines in the report that a check's processes share.
const { openSync, writeSync } = require('node:fs');

const { stringify } = JSON;

/** Claims the report, so that runners which the tests start in turn stay silent. */
exports.openReport = function openReport() {
  const file = openSync(process.env.UNDERSTUDY_REPORT, 'a');
  const run = `${process.pid}-${process.hrtime.bigint()}`;
  delete process.env.UNDERSTUDY_REPORT;
  return (record) => writeSync(file, `${stringify({ run, ...record })}\n`);
};

exports.describeError = function describeError(error) {
  const text = String(error?.stack ?? error?.message ?? error ?? '');
  return text.length < 8000 ? text : `${text.slice(0, 5000)}\n...\n${text.slice(-3000)}`;
};
