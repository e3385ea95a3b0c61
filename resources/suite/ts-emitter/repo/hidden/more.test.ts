import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Emitter } from '../emitter.ts';

test('once is once', () => {
  const [emitter, heard] = [new Emitter(), [] as number[]];
  emitter.once(() => heard.push(1));
  emitter.once(() => heard.push(2));
  emitter.emit();
  emitter.emit();
  assert.deepEqual(heard, [1, 2]);
});
