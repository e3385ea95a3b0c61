// Loaded by every Node of a coverage run. Runs only the wanted tests, and writes down the lines that they execute.
const { createHook } = require('node:async_hooks');
const { readFileSync } = require('node:fs');
const inspector = require('node:inspector');
const Module = require('node:module');
const vm = require('node:vm');
const { isMainThread } = require('node:worker_threads');
const { startCoverage } = require('./v8-lines.cjs');

const WORK = `${process.env.UNDERSTUDY_WORK}/`;
/** Set while a test runs, so that a program which it starts is covered too. */
const IN_TEST = 'UNDERSTUDY_IN_TEST';

const entry = process.argv[1] ?? '';
const wanted = readFileSync(`${__dirname}/wanted`, 'utf8')
  .split('\n')
  .map((line) => line.split(/\t(.*)/));
const files = [...new Set(wanted.map(([file]) => WORK + file))];
/** Without what an id has to tell apart Vitest's projects, and tests of the same name. */
const plain = (titles) => titles.replace(/\[\d+\](?= > |$)/g, '');
const names = new Set(wanted.map(([file, id = '']) => WORK + file + plain(id.slice(id.indexOf(' > ')))));
const isWanted = (file, titles) => names.has(file + plain(` > ${titles.join(' > ')}`));
const titlesOf = (test) => (test.parent ? [...titlesOf(test.parent), test.name] : []);

let coverage;
const running = new Set();

function cover() {
  coverage ??= startCoverage();
}

function begin(test) {
  if (running.size === 0) coverage.forget();
  running.add(test);
  process.env[IN_TEST] = '1';
}

function end(test) {
  if (running.delete(test)) coverage.save();
  if (running.size === 0) delete process.env[IN_TEST];
}

function attachNodeTest() {
  if (process.env.NODE_TEST_CONTEXT && !files.includes(entry)) process.exit(0);
  cover();
  // The first test is the root, and the way to the class of them all.
  const hook = createHook({
    init(_id, type, _trigger, root) {
      if (type !== 'Test') return;
      hook.disable();
      const { prototype } = root.constructor;
      const { run } = prototype;
      prototype.run = function (...args) {
        const isTest = this.parent && this.constructor === root.constructor;
        if (isTest && isWanted(entry, titlesOf(this))) begin(this);
        else if (isTest) this.fn = () => {};
        return run.apply(this, args).finally(() => end(this));
      };
    },
  }).enable();
}

/** Jest tells a file's environment of each test, and hands that environment to its runner. */
function attachJest() {
  const load = Module._load;
  Module._load = function (request, ...rest) {
    const loaded = load.call(this, request, ...rest);
    if (!/jest-circus\/(build\/)?runner\.js$/.test(request)) return loaded;
    return (...args) => {
      const [, , environment, , file] = args;
      const handle = environment.handleTestEvent?.bind(environment);
      cover();
      environment.handleTestEvent = (event, state) => {
        const { name, test } = event;
        if (name === 'test_start' && isWanted(file, titlesOf(test))) begin(test);
        else if (name === 'test_start') test.mode = 'skip';
        else if (name === 'test_done') end(test);
        return handle?.(event, state);
      };
      return (loaded.default ?? loaded)(...args);
    };
  };
}

/** Vitest's worker notes each task as it comes to it. That state exists by the time that it evaluates a module. */
function attachVitest() {
  const { runInThisContext } = vm;
  // Since version 5, it leaves source maps in the code only for a debugger.
  const { url } = inspector;
  inspector.url = () => url() ?? (globalThis.__vitest_worker__ && 'in this process');
  const titles = (task) => (task && !task.filepath ? [...titles(task.suite), task.name] : []);
  vm.runInThisContext = (...args) => {
    const state = globalThis.__vitest_worker__;
    if (state && !Object.getOwnPropertyDescriptor(state, 'current')?.set) {
      cover();
      let { current } = state;
      Object.defineProperty(state, 'current', {
        get: () => current,
        set(task) {
          end(current);
          current = task;
          if (!task || task.tasks) return;
          if (isWanted(task.file.filepath, titles(task))) begin(task);
          else task.mode = 'skip';
        },
      });
    }
    return runInThisContext(...args);
  };
}

if (process.env[IN_TEST]) {
  cover();
  process.on('exit', coverage.save);
} else {
  const program = isMainThread && /node_modules\/(?:.*\/)?(vitest|jest)(?:\.m?js)?$/.exec(entry)?.[1];
  if (program === 'vitest') process.argv.push(...files);
  if (program === 'jest') process.argv.splice(2, 0, ...files.map((file) => file.replace(/[^\w/-]/g, '.')));
  const isOwn = entry.startsWith(WORK) && !entry.includes('/node_modules/');
  if (isOwn && isMainThread && !process.execArgv.includes('--test')) attachNodeTest();
  attachJest();
  attachVitest();
  // A test that hangs may be killed next.
  process.on('understudy:hung', () => coverage?.save());
}
