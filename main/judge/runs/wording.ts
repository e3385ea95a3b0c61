// Runners' output as a model should see it: short, and the same for the same failure.
import { formatCommand } from '../../../shared/format.ts';
import type { CommandResult } from '../../../shared/sandbox.ts';

const NAMES_SHOWN = 8;
const OUTPUT_CHARACTERS = 1800;
const LINE_CHARACTERS = 300;

const TIMING = /( in |\t| \()\d+(\.\d+)? ?m?s\b\)?|^.*\b(duration_ms|Time:|Start at|Duration) .*/gm;
const NOISE = [
  /^\s*Traceback \(most recent call last\):$/,
  /^\s*[-=~^_ ]*$/,
  /^\s*at (async )?(.* \()?(<anonymous>|index \d+)\)?$/,
  /^\s*(Hint: make sure your test modules|Traceback:$|ImportError while importing test module|Require stack:)/,
  /^ImportError: Failed to import test module/,
  /^\s*(Node\.js v\d|note: run with `RUST_BACKTRACE|goroutine \d+|Compiling |Finished |npm (error|ERR!|notice)|> \S+@)/,
  /^\s*(make(\[\d+\])?: |(created by )?(testing|runtime)\.|panic\(\{)/,
];

/** Whether a path, as runs report it, lies outside the project's own code. */
export function isLibrary(path: string): boolean {
  return /^(\/|\.\.\/|<|node:|file:)|(^|\/)(node_modules|site-packages)\//.test(path);
}

function withoutLibraryFrames(text: string): string {
  const frame = (_: string, path: string, line: string, source = ''): string =>
    isLibrary(path) ? '' : `${path}:${line}: ${source.trim()}\n`;
  return text
    .replace(/^(?:E {3})? {2}File "(.+)", line (\d+).*\n(?:(?:E {3})? {4}(.*)\n)?(?: {4}.*\n)*/gm, frame)
    .replace(/^(\S+):(\d+): in .*\n(?: {4}(.*)\n)?(?: {4}.*\n)*/gm, frame)
    .replace(/^[ \t]*at (?:.*\(|async )?([^\s()]+?):(\d+)(?::\d+)?\)?(?: \{)?$/gm, (_, path, line) =>
      isLibrary(path) ? '' : `  at ${path}:${line}`,
    )
    .replace(/^\t\/\S+:\d+.*$/gm, '');
}

export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit / 2)}[…]${text.slice(-limit / 2)}`;
}

/** Where `CI` is set, pytest spells a container's diff out with one item to a line. Here each run of a sign is a line. */
function withShortDiffs(text: string): string {
  return text.replace(/(?<=^ {2}Full diff:.*\n)(?: {2}[-+? ] .*\n)+/gm, (diff) =>
    diff.replace(/^ {2}\? .*\n/gm, '').replace(/^( {2}[-+ ] ).*\n(?:\1.*\n)*/gm, (run, sign: string) => {
      const items = run.split('\n').map((line) => line.slice(sign.length).trim());
      return `${sign}${items
        .join(' ')
        .replace(/(?<=[[({]) |,? (?=[\])}])/g, '')
        .trim()}\n`;
    }),
  );
}

/** Leaves the values in a failed assertion as they are. */
export function tidy(text: string, limit: number): string {
  const short = withShortDiffs(text)
    .split(/\r?\n/)
    .map((line) => clip(line, LINE_CHARACTERS));
  const lines = withoutLibraryFrames(`${short.join('\n')}\n`)
    .replace(/ at 0x[0-9a-f]{6,}(?=>)| \+0x[0-9a-f]+$|(?<=thread '.*') \(\d+\)/gm, '')
    .replace(/\/tmp\/(tmp\w{8}|pytest-of-[^/]+\/pytest-\d+|[\w.]+-\w{6}\b|\w+\d{8,})/g, '<tmp>')
    .replace(/(?<=^|[\s(])(file:\/\/)?\/(?:[\w.@+-]+\/)+(?=[\w.-]+\.(py|[cm]?js|go|rs)\b)/gm, '')
    .split('\n')
    .filter((line, index, all) => !(line.startsWith('  at ') && line === all[index - 1]))
    .filter((line) => !NOISE.some((pattern) => pattern.test(line)));
  return clip(lines.join('\n'), limit);
}

export function listNames(names: readonly string[], most = NAMES_SHOWN): string {
  const more = names.length - most;
  return names.slice(0, most).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** The first of every list, then the second of every list, and so on. */
export function interleave<T>(lists: Iterable<T[]>): T[] {
  const ranked = [...lists].flatMap((list) => list.map((item, rank) => ({ item, rank })));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
}

const ENDINGS: Record<Exclude<CommandResult['ending'], 'exited'>, string> = {
  'not-started': 'could not start',
  'timed-out': 'did not end within its time limit',
  'out-of-memory': 'ran out of memory',
  'too-many-processes': 'started too many processes',
  'out-of-disk': 'ran out of disk space',
  'too-much-output': 'printed without end',
  killed: 'was killed along with its sandbox',
};

export function describeEnding({ argv, ending, exit_code }: CommandResult): string {
  return `\`${formatCommand(argv)}\` ${ending === 'exited' ? `exited with status ${exit_code}` : ENDINGS[ending]}.`;
}

export function describeOutput(output: string): string {
  return tidy(output.replace(TIMING, ''), OUTPUT_CHARACTERS);
}
