// Paths are taken apart and put together as text.
const { posix, win32 } = require('node:path');

const show = (path, texts) => {
  for (const text of texts) {
    const parts = path.parse(text);
    console.log(JSON.stringify([text, path.normalize(text), path.dirname(text), path.isAbsolute(text), parts, path.format(parts)]));
  }
};
show(posix, ['', '/', '//a', 'a//b/../c.tar.gz/', '/../x', '../..', '.hidden', 'é.']);
show(win32, ['C:\\a/../b.txt', 'C:rel', '\\\\host\\share\\x\\', '/rooted']);
require('../scratch.cjs').attempt(
  () => [posix.join('/a', '', '../..', 'b/'), posix.join(), posix.resolve('/a', 'b', '/c', '../d/'), posix.resolve() === process.cwd()],
  () => [posix.relative('/a/b/c', '/a/x'), posix.relative('/a', '/a/'), posix.basename('/a/b.js', '.js'), posix.basename('/.js', '.js')],
  () => [win32.join('C:', 'a'), win32.resolve('C:\\a', 'D:\\b', 'c'), win32.relative('C:\\a\\b', 'c:\\A\\c'), win32.toNamespacedPath('C:\\a')],
  () => posix.format({ root: '/', name: 'a', ext: 'js' }), () => posix.join('a', 1), () => posix.resolve(null),
);
