// Reads the report of `jsrun test --json` on the files beside it, and checks each verdict against
// the test's name.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

const results = readFileSync(0, 'utf8').trim().split('\n').map((line) => JSON.parse(line));
const wanted = (name) => /(?:^|> )(fail|skip)s [^>]*$|(?:^|> )(skip)s$/.exec(name)?.findLast(Boolean) ?? 'pass';

assert.deepEqual(results.filter(({ name, verdict }) => verdict !== wanted(name)), []);
assert.equal(new Set(results.map(({ file }) => file)).size, 6);
