// What the hooks and the trials share: the file `calls`, and the watched call within which code runs.
const { AsyncLocalStorage } = require('node:async_hooks');
const { fstatSync, openSync, writeSync } = require('node:fs');
const { types } = require('node:util');
const { classOf } = require('./render.cjs');

/** For all the processes of a run. */
const MOST_BYTES = 8 * 2 ** 20;

const { stringify } = JSON;
const { then } = Promise.prototype;
let file;

/** Its store `isOpen` until the call has ended. That of a neighbour has a `deadline` too. */
exports.outerCall = new AsyncLocalStorage();

/** Of what a generator yields, this many values are its result. */
exports.MOST_YIELDS = 50;

exports.write = function write(record) {
  try {
    file ??= openSync(`${__dirname}/calls`, 'a');
    if (!('reached' in record) && fstatSync(file).size > MOST_BYTES) return;
    writeSync(file, `${stringify(record)}\n`);
  } catch {
    // A test may have replaced the file system.
  }
};

/** Whether `value` is a promise, which then calls one of the two. Any other thenable may start work when asked. */
exports.whenSettled = function whenSettled(value, resolved, rejected) {
  if (!types.isPromise(value) || classOf(value) !== 'Promise') return false;
  then.call(value, resolved, rejected);
  return true;
};
