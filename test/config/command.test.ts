import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { toArgv } from '../../main/config/command.ts';
import { formatCommand } from '../../shared/format.ts';

test.for([
  ['  python3  -m\u00a0unittest -q\r\n', ['python3', '-m', 'unittest', '-q']],
  [`pytest -k 'a or b' "it's" ""`, ['pytest', '-k', 'a or b', "it's", '']],
  ['pytest -k “a or b” ‘c d’', ['pytest', '-k', 'a or b', 'c d']],
  ['grep "“kept”" a\\ b', ['grep', '“kept”', 'a b']],
  ['python .\\tests\\test_a.py', ['python', './tests/test_a.py']],
  ['sh -c "a && b | c" $HOME *.py', ['sh', '-c', 'a && b | c', '$HOME', '*.py']],
  ['CI=1 npm test', ['env', 'CI=1', 'npm', 'test']],
])('splits %j', ([line, words]) => expect(toArgv(line)).toEqual(words));

test.for([
  ['run-tests | tail -5', 'no shell'],
  ['a && b', 'no shell'],
  ['npm run lint\nnpm test', 'more than one line'],
  ['pytest "open', 'unmatched "'],
  ['pytest –q', 'the dash'],
  ['-q', 'names no program'],
])('refuses %j', ([line, cause]) => expect(() => toArgv(line)).toThrow(cause));

test('reads back any words as it prints them', () => {
  const property = fc.property(fc.array(fc.string({ unit: 'binary' })), (words) => {
    expect(toArgv(formatCommand(['run', ...words]))).toEqual(['run', ...words]);
  });
  return fc.assert(property, { seed: 3, numRuns: 500 });
});
