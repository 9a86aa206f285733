import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

test('saves', async () => {
  assert.equal(await sleep(20, 'saved'), 'saved');
});

test('saves in time', async () => {
  const deadline = sleep(22, 'too late');
  const saving = sleep(20, 'saved');
  assert.equal(await Promise.race([saving, deadline]), 'saved');
});
