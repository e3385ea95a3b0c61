// Twenty chores on tomli, from one command to one branch. The model is scripted; git, the sandbox and the tests are real.
// Usage: npm run bench -- batch PATH/TO/A/CLONE/OF/hukkin/tomli
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { choresToBranch } from '../test/support/batch.ts';
import { block } from '../test/support/example.ts';
import { git, tempFolder, writeFiles } from '../test/support/repo.ts';

const COMMIT = '920e20b1cf495b63f6d4a6aa3cd5e4ff25f5f5a7';
const [PARSER, INIT] = ['src/tomli/_parser.py', 'src/tomli/__init__.py'];

/** Each is reworded where it stands: its test, a document that raises it, its old words and its new ones. */
const MESSAGES = [
  ['hex', 'a="\\uZZZZ"', 'Invalid hex value', 'Invalid hexadecimal digits'],
  ['scalar', 'a="\\ud800"', 'Escaped character is not', 'Escape is not'],
  ['array', 'a=[1 2]', 'Unclosed array', 'Missing comma in array'],
  ['inline', 'a={b=1 c=2}', 'Unclosed inline table', 'Missing comma in inline table'],
  ['key', 'a.$=1', 'Invalid initial character', 'Bad first character'],
  ['pair', 'a 1', 'in a key/value pair', 'in an assignment'],
  ['table', '[a', 'of a table declaration', 'of a table header'],
  ['tables', '[[a', 'of an array declaration', 'of an array header'],
  ['statement', 'a=1 b', 'Expected newline or end of document', 'Expected the end of the line'],
  ['duplicate', 'a={b=1,b=2}', 'Duplicate inline table key', 'Repeated inline table key'],
];
/** Each is added to the error after one of five adjacent lines, and the last four after the same one. */
const ATTRIBUTES = [
  ['summary', 'self.msg = msg', 'msg.lower()', '"invalid value"'],
  ['length', 'self.doc = doc', 'len(doc)', '7'],
  ['remaining', 'self.pos = pos', 'doc[pos:]', '"."'],
  ['row', 'self.lineno = lineno', 'lineno - 1', '1'],
  ['column', 'self.colno = colno', 'colno - 1', '2'],
  ['line', 'self.colno = colno', 'doc.split("\\n")[lineno - 1]', '"b=."'],
  ['at_end', 'self.colno = colno', 'pos >= len(doc)', 'False'],
  ['where', 'self.colno = colno', 'coord_repr', '"line 2, column 3"'],
];
/** Both are added in the same place of another file. */
const CONSTANTS = [
  ['SPEC_VERSION', '"1.1.0"'],
  ['MEDIA_TYPE', '"application/toml"'],
];

if (!process.argv[2]) throw new Error('Name a clone of https://github.com/hukkin/tomli.');
const repo = tempFolder();
git(repo, 'clone', '--quiet', resolve(process.argv[2]), '.');
git(repo, 'checkout', '--quiet', '-B', 'work', COMMIT);

function edit(path: string, words: string, change: (line: string) => string): string {
  const lines = readFileSync(join(repo, path), 'utf8').split('\n');
  const line = lines.find((each) => each.includes(words));
  return block(path, line, change(line));
}
const raising = (doc: string) =>
  `with self.assertRaises(tomllib.TOMLDecodeError) as raised:\n            tomllib.loads(${JSON.stringify(doc)})\n        `;
const chores = [
  ...MESSAGES.map(([name, doc, old, words]) => ({
    name,
    test: `${raising(doc)}self.assertIn("${words}", raised.exception.msg)`,
    fix: edit(PARSER, old, (line) => line.replace(old, words)),
  })),
  ...ATTRIBUTES.map(([name, after, value, expected]) => ({
    name,
    test: `${raising('a=1\nb=.')}self.assertEqual(raised.exception.${name}, ${expected})`,
    fix: edit(PARSER, after, (line) => `${line}\n        self.${name} = ${value}`),
  })),
  ...CONSTANTS.map(([name, value]) => ({
    name: name.toLowerCase(),
    test: `self.assertEqual(tomllib.${name}, ${value})`,
    fix: edit(INIT, 'from ._parser import', (line) => `${line}\n${name} = ${value}`),
  })),
];
const tests = chores.map(({ name, test }) => `    def test_${name}(self):\n        ${test}\n`);
writeFiles(repo, {
  '.understudy.toml': 'checks = ["python3 -m unittest -q"]\n',
  'tests/test_wanted.py': `import unittest\n\nfrom . import tomllib\n\n\nclass TestWanted(unittest.TestCase):\n${tests.join('\n')}`,
});
git(repo, 'add', '--all');
git(repo, 'commit', '--quiet', '--message=Add tests of what is wanted');

/** With no part of the product. */
function suiteAt(revision: string): string {
  const copy = tempFolder();
  git(copy, 'clone', '--quiet', '--branch', revision, repo, '.');
  const { stderr } = spawnSync('python3', ['-m', 'unittest', '-q'], {
    cwd: copy,
    env: { ...process.env, PYTHONPATH: 'src' },
    encoding: 'utf8',
  });
  return stderr.trim().split('\n').slice(-3).filter(Boolean).join(': ');
}

console.log(`Before: ${suiteAt('work')}`);
const fixes = Object.fromEntries(chores.map(({ name, fix }) => [`test_${name}`, fix]));
const { jobs, commits, ms, requests, isUntouched } = await choresToBranch(repo, fixes);
const verified = jobs.filter(({ verification }) => verification === 'passed').length;
const after = suiteAt('night');
console.log(
  `${jobs.length} chores, ${verified} verified, ${jobs.filter((job) => job.on_top_of).length} redone, ${requests} requests`,
);
for (const [command, took] of Object.entries(ms)) console.log(`understudy ${command}: ${(took / 1000).toFixed(1)} s`);
console.log(`${commits.length} commits. On the branch: ${after}`);
console.log(`The working tree and the index are ${isUntouched ? 'untouched' : 'CHANGED'}.`);
if (commits.length !== chores.length || !after.endsWith('OK') || !isUntouched) process.exitCode = 1;
