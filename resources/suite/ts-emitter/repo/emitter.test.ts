import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Emitter } from './emitter.ts';

test('the next listener is called', () => {
  const [emitter, heard] = [new Emitter(), [] as string[]];
  emitter.once(() => heard.push('once'));
  emitter.on(() => heard.push('always'));
  emitter.emit();
  assert.deepEqual(heard, ['once', 'always']);
});
