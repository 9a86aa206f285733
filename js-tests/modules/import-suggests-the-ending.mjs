// An import of a package's file without its ending is told what `require` would have found.
import { scratch } from '../scratch.cjs';

const { hide, href } = scratch({
  'main.mjs': 'export const load = (specifier) => import(specifier)',
  'node_modules/dates/utc.js': '',
  'node_modules/dates/locales/index.js': '',
});
const { load } = await import(href('main.mjs'));
for (const specifier of ['dates/utc', 'dates/locales', 'dates/absent']) {
  await load(specifier).catch((error) => console.log(hide(error.message)));
}
