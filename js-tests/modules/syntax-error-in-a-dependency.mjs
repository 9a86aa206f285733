// A syntax error is shown where it is, as the kind of module that the file was meant to be.
import { scratch } from '../scratch.cjs';

await import(scratch({ 'broken.js': '  import "node:fs";\nconst b = ;' }).href('broken.js'));
