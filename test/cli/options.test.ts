import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { gatherModels } from '../../main/cli/options.ts';
import { tempFolder, writeFiles } from '../support/repo.ts';

test('a file of weights gets its whole path, and a served model that is named like one keeps its name', () => {
  const folder = tempFolder();
  writeFiles(folder, { 'coder.gguf': '' });
  const file = join(folder, 'coder.gguf');
  expect(gatherModels('served.gguf', gatherModels(relative('.', file)))).toEqual([file, 'served.gguf']);
});
