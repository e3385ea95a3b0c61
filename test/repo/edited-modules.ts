// Source files as lists of functions, a job's change to one of them, and the edits that people make meanwhile.
// Every line knows who it is, so the right merge is known without comparing any text.
import * as fc from 'fast-check';

interface Line {
  id: number;
  text: string;
}

interface Definition {
  id: number;
  name: string;
  parameters: string;
  /** Inside a class or a namespace, and so indented further. */
  nested: boolean;
  step: string;
  body: Line[];
}

interface Module {
  imports: string[];
  definitions: Definition[];
  ending: string;
}

/** Few enough that functions look much alike. The last is not valid UTF-8. */
const STATEMENTS = [
  'row = db.get(key)',
  'check(row)',
  'log(row)',
  'row = clean(row)',
  'return row',
  '',
  'say("caf\xe9")',
];

const LANGUAGES = {
  python: { open: (name, parameters) => [`def ${name}(${parameters}):`], close: [], around: ['class Box:'] },
  braces: {
    open: (name, parameters) => [`function ${name}(${parameters}) {`],
    close: ['}'],
    around: ['namespace Box {', '}'],
  },
  allman: {
    open: (name, parameters) => [`int ${name}(${parameters})`, '{'],
    close: ['}'],
    around: ['struct Box {', '};'],
  },
};

function render({ imports, definitions, ending }: Module, language: string, endsLine: boolean): Buffer {
  const { open, close, around } = LANGUAGES[language];
  const parts = definitions.map(({ name, parameters, nested, step, body }) => {
    const indented = (lines: string[]) => lines.map((line) => line && step + line);
    const lines = [...open(name, parameters), ...indented(body.map(({ text }) => text)), ...close];
    return nested ? [around[0], ...indented(lines), ...around.slice(1)] : lines;
  });
  const lines = [imports, ...parts].flatMap((part) => ['', ...part]).slice(1);
  return Buffer.from(lines.join(ending) + (endsLine ? ending : ''), 'latin1');
}

const EDITS = [
  'copy',
  'move',
  'reindent',
  'nest',
  'import',
  'rename',
  'signature',
  'reword',
  'add',
  'remove',
  'delete',
  'endings',
];

const place = fc.nat(1000);
const spots = { target: place, at: place };

export const scenarios = fc.record({
  language: fc.constantFrom(...Object.keys(LANGUAGES)),
  ending: fc.constantFrom('\n', '\r\n'),
  endsLine: fc.boolean(),
  direction: fc.constantFrom('apply', 'undo'),
  bodies: fc.array(fc.array(fc.nat(2 * STATEMENTS.length - 1), { minLength: 3, maxLength: 8 }), {
    minLength: 1,
    maxLength: 5,
  }),
  job: fc.record({ kind: fc.constantFrom('reword', 'add', 'remove'), ...spots }),
  // Half of the edits are to the job's own function, and copies are the most frequent.
  edits: fc.array(
    fc.record({ kind: fc.constantFrom(...EDITS, 'copy', 'copy', 'move'), onTarget: fc.boolean(), ...spots }),
    { minLength: 1, maxLength: 4 },
  ),
});

/** The three sides of a merge, and every right result: none when only a conflict is right. */
export function play({ language, ending, endsLine, direction, bodies, job, edits }) {
  let lastId = 0;
  const line = (text: string): Line => ({ id: ++lastId, text });
  const definitions = bodies.map((picks, index) => {
    const body = picks.map((pick, at) => line(STATEMENTS[pick] ?? `use(row, ${index}, ${at})`));
    return { id: ++lastId, name: `get_${index}`, parameters: 'key', nested: false, step: '    ', body };
  });
  const original: Module = { imports: ['import db'], definitions, ending };
  const target = job.target % definitions.length;
  const fixed = structuredClone(original);
  const { body } = fixed.definitions[target];
  const added = job.kind === 'remove' ? [] : [line('mend(row)')];
  const at = job.at % (body.length + (job.kind === 'add' ? 1 : 0));
  const removed = body.splice(at, job.kind === 'add' ? 0 : 1, ...added);
  const [base, ours, out, put] =
    direction === 'apply' ? [original, fixed, removed, added] : [fixed, original, added, removed];
  const targetId = definitions[target].id;

  const theirs = structuredClone(base);
  edits.forEach(({ kind, onTarget, ...spot }, turn) => {
    const all = theirs.definitions;
    const one = (onTarget && all.find(({ id }) => id === targetId)) || all[spot.target % all.length];
    if (!one) return;
    const row = spot.at % Math.max(1, one.body.length);
    const insert = (definition: Definition) => all.splice(spot.at % (all.length + 1), 0, definition);
    const take = () => all.splice(all.indexOf(one), 1)[0];
    ({
      copy: () => insert({ ...one, id: ++lastId, name: `copy_${turn}`, body: one.body.map(({ text }) => line(text)) }),
      move: () => insert(take()),
      // To copy a function and delete it is to rename it.
      delete: () => edits.some((edit) => edit.kind === 'copy') || take(),
      reindent: () => Object.assign(one, { step: spot.at % 2 ? '\t' : '  ' }),
      nest: () => Object.assign(one, { nested: true }),
      rename: () => Object.assign(one, { name: `fetch_${turn}` }),
      signature: () => Object.assign(one, { parameters: 'key, more' }),
      import: () => theirs.imports.unshift(`import extra_${turn}`),
      reword: () => one.body.splice(row, 1, line(`mine(${turn})`)),
      add: () => one.body.splice(row, 0, line(`mine(${turn})`)),
      // A function keeps a statement: of two empty ones with new names, nobody could say which was which.
      remove: () => one.body.filter(({ text }) => text).length > 1 && one.body.splice(row, 1),
      endings: () => Object.assign(theirs, { ending: ending === '\n' ? '\r\n' : '\n' }),
    })[kind]();
  });

  const show = (module: Module) => render(module, language, endsLine);
  const [was, now] = [base, theirs].map((module) => module.definitions.find(({ id }) => id === targetId)?.body);
  const textAfter = (index: number) =>
    was
      .toSpliced(index, out.length, ...put)
      .map(({ text }) => text)
      .join('\n');
  // In a run of equal lines, no file shows which one the job added or took out.
  const right = [...was.keys(), was.length]
    .filter((index) => textAfter(index) === textAfter(at))
    .flatMap((index) => rightBodies(was, now, index, was.slice(index, index + out.length), put))
    .map((merged) =>
      show({
        ...theirs,
        definitions: theirs.definitions.map((one) => (one.id === targetId ? { ...one, body: merged } : one)),
      }),
    );
  return { base: show(base), ours: show(ours), theirs: show(theirs), right };
}

/** The user's version of the job's function, with `out` replaced by `put`, or with `put` where `at` has come to be. */
function rightBodies(was: Line[], now: Line[] | undefined, at: number, [out]: Line[], put: Line[]): Line[][] {
  // A line that goes, from a function that has gone, is gone.
  if (!now) return out && put.length === 0 ? [[]] : [];
  const indexOf = ({ id }: Line) => now.findIndex((line) => line.id === id);
  if (out) {
    // Of equal lines, no file shows which one the user took out.
    const alike = was.filter(({ text }) => text === out.text);
    const isTouched = alike.some((line) => indexOf(line) < 0);
    const places = (isTouched ? alike : [out]).map(indexOf).filter((index) => index >= 0);
    return [...places.map((index) => now.toSpliced(index, 1, ...put)), ...(isTouched && put.length === 0 ? [now] : [])];
  }
  const first = Math.max(-1, ...was.slice(0, at).map(indexOf)) + 1;
  const last = Math.min(
    now.length,
    ...was
      .slice(at)
      .map(indexOf)
      .filter((index) => index >= 0),
  );
  return Array.from({ length: last - first + 1 }, (_, step) => now.toSpliced(first + step, 0, ...put));
}
