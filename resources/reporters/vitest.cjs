const { describeError } = require('./report.cjs');

const write = globalThis[Symbol.for('understudy.report')];

function explain(error) {
  if (!error) return undefined;
  const frames = error.stacks?.map(({ file, line }) => `    at ${file}:${line}`) ?? [];
  const head = `${error.name ?? 'Error'}: ${error.message}`;
  return describeError(frames.length > 0 ? [head, error.diff ?? '', ...frames].join('\n') : (error.stack ?? head));
}

function record(task, file, id) {
  const { state, errors } = task.result ?? {};
  const message = explain(errors?.[0]);
  if (!task.tasks) {
    write({ type: 'test', id, file, status: { pass: 'passed', fail: 'failed' }[state] ?? 'skipped', message });
    return;
  }
  if (message) write({ type: 'load', id, file, status: 'failed', message });
  const seen = new Set();
  for (const [index, child] of task.tasks.entries()) {
    record(child, file, `${id} > ${child.name}${seen.has(child.name) ? `[${index}]` : ''}`);
    seen.add(child.name);
  }
}

module.exports = class VitestReporter {
  #ended = false;

  /** Vitest 3 calls this and `onFinished`; earlier and later versions call only one. */
  onTestRunEnd(modules, errors) {
    this.onFinished(
      modules.map((module) => module.task),
      errors,
    );
  }

  onFinished(files = [], errors = []) {
    if (this.#ended) return;
    this.#ended = true;
    for (const file of files)
      record(file, file.filepath, file.filepath + (file.projectName ? ` (${file.projectName})` : ''));
    if (errors.length > 0)
      write({ type: 'load', id: 'unhandled error', status: 'failed', message: explain(errors[0]) });
    write({ type: 'end' });
  }
};
