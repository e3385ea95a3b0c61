import { expect, test } from 'vitest';
import { editorCommand, openInEditor } from '../../main/app/editor.ts';
import { fault } from '../repo/support.ts';
import { tempFolder, writeFiles } from '../support/repo.ts';

function folderWith(...programs: string[]) {
  const folder = tempFolder();
  writeFiles(folder, Object.fromEntries(programs.map((name) => [name, { executable: '#!/bin/sh\n' }])));
  return folder;
}

const [repo, bin] = [folderWith('code', 'run.sh'), folderWith('zed', 'kate', 'vim', 'emacs')];
const place = { repo, path: 'run.sh', line: 7 };
const PATH = `${repo}:.:${bin}`;

test.for([
  ['the first that is installed, and none from the repository', undefined, {}, ['zed', `${repo}/run.sh:7`]],
  ['the one that the user prefers', undefined, { VISUAL: 'kate -b' }, ['kate', '--line', '7', `${repo}/run.sh`]],
  ['none that needs a terminal', undefined, { EDITOR: 'vim' }, ['zed', `${repo}/run.sh:7`]],
  ['the setting', 'emacs +{line} {file}', { VISUAL: 'kate' }, ['emacs', '+7', `${repo}/run.sh`]],
  ['the setting, with no place in it', 'emacs', {}, ['emacs', `${repo}/run.sh`]],
] as const)('the editor is %s', ([, setting, env, [program, ...args]]) => {
  expect(editorCommand(place, setting, { PATH, ...env })).toEqual([`${bin}/${program}`, ...args]);
});

test.for(['{file}', `${repo}/run.sh`, 'code', 'missing'])('%s is no editor', async (setting) => {
  await expect(openInEditor(place, setting, PATH)).rejects.toSatisfy(fault('no-editor'));
});

test('a file that is yet to be applied is not made by opening it', async () => {
  await expect(openInEditor({ ...place, path: 'new.py' }, 'zed', PATH)).rejects.toSatisfy(fault('not-in-files'));
});
