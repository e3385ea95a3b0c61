// V8's precise coverage of this thread, as lines of the project's source files.
const { appendFileSync, readFileSync } = require('node:fs');
const { Session } = require('node:inspector');
const { SourceMap } = require('node:module');
const { dirname, resolve } = require('node:path');
const { fileURLToPath } = require('node:url');

const WORK = `${process.env.UNDERSTUDY_WORK}/`;
const MAP_COMMENT = /\/\/# sourceMappingURL=(?:data:\S*?base64,(\S+)|(\S+))/g;

const pathOf = (url) => (url.startsWith('file:') ? fileURLToPath(url) : url.replace(/\?.*/, ''));

/** Returns a function from a position in the code that ran to the `path:line` that it came from, if any. */
function originsIn(code, path) {
  const [, inline, name] = [...code.matchAll(MAP_COMMENT)].at(-1) ?? [];
  try {
    const payload = JSON.parse(inline ? Buffer.from(inline, 'base64') : readFileSync(resolve(dirname(path), name)));
    const map = new SourceMap(payload);
    return (line, column) => {
      const { generatedLine, originalSource, originalLine } = map.findEntry(line, column);
      if (generatedLine !== line || !originalSource) return null;
      return `${resolve(dirname(path), payload.sourceRoot ?? '', pathOf(originalSource))}:${originalLine + 1}`;
    };
  } catch {
    return (line) => `${path}:${line + 1}`;
  }
}

/** A module's own body, or the function that a runner has wrapped around it. */
function isModule({ functionName, ranges: [{ startOffset, endOffset }] }, code) {
  return /^(Object.<anonymous>)?$/.test(functionName) && startOffset < 30 && endOffset > code.length - 4;
}

function placesIn(code, path, functions) {
  const ran = new Uint8Array(code.length);
  // Outer ranges come first, and inner ones correct them.
  for (const { ranges } of functions.filter((each) => !isModule(each, code))) {
    for (const { startOffset, endOffset, count } of ranges) ran.fill(count > 0, startOffset, endOffset);
  }
  const originOf = originsIn(code, path);
  const places = new Set();
  let [line, lineStart] = [0, 0];
  for (const { 0: word, index } of code.matchAll(/\n|\w+/g)) {
    if (word === '\n') [line, lineStart] = [line + 1, index + 1];
    else if (ran[index]) places.add(originOf(line, index - lineStart));
  }
  return [...places].filter(Boolean);
}

/** Must be called before the project's code is loaded. */
exports.startCoverage = function startCoverage() {
  const session = new Session();
  session.connect();
  // Within one thread, the inspector answers at once.
  const ask = (method, parameters) => {
    let answer;
    session.post(method, parameters, (_, result) => {
      answer = result;
    });
    return answer;
  };
  ask('Debugger.enable');
  ask('Debugger.setSkipAllPauses', { skip: true });
  ask('Profiler.enable');
  ask('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  const take = () => ask('Profiler.takePreciseCoverage')?.result ?? [];
  return {
    /** Drops what has run so far. */
    forget: take,
    /** Writes down what has run since. */
    save() {
      for (const { scriptId, url, functions } of take()) {
        const path = pathOf(url);
        if (!path.startsWith(WORK) || path.includes('/node_modules/')) continue;
        const code = ask('Debugger.getScriptSource', { scriptId })?.scriptSource ?? '';
        appendFileSync(`${__dirname}/executed`, `${placesIn(code, path, functions).join('\n')}\n`);
      }
    },
  };
};
