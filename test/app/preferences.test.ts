import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Preferences } from '../../main/app/preferences.ts';
import { tempFolder } from '../support/repo.ts';

function fileWith(text: string) {
  const file = join(tempFolder(), 'dock.json');
  writeFileSync(file, text);
  return file;
}

it.each(['', '{"firstRun": fal', 'null', '[]'])('starts afresh from %j and can be saved again', (text) => {
  const file = fileWith(text);
  expect(new Preferences(file).values).toMatchObject({ firstRun: true, places: [] });
  new Preferences(file).update({ cancel: '' });
  expect(new Preferences(file).values.cancel).toBe('');
});

it('loses only the value that is damaged', () => {
  const { values } = new Preferences(fileWith('{"firstRun": false, "toggle": "F9", "places": [{"x": "left"}]}'));
  expect(values).toMatchObject({ firstRun: false, toggle: 'F9', places: [] });
});
