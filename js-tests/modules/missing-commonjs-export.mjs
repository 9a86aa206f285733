// A name that CommonJS does not export stops the program before any of it runs.
import { nope } from '../scratch.cjs';

console.log(nope);
