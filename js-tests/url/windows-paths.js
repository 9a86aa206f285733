const { fileURLToPath, pathToFileURL } = require('node:url');

const show = (convert, inputs) => {
  for (const input of inputs) {
    try {
      console.log(`${convert(input, { windows: true })}`);
    } catch (error) {
      console.log(error.name, error.code);
    }
  }
};
show(pathToFileURL, ['C:\\a b\\é#%.js', 'c:/a/../b/', '\\\\host\\share\\a\\', '\\\\?\\UNC\\host\\share\\a', '\\\\?\\C:\\a', '\\\\host', 1]);
show(fileURLToPath, ['file:///C:/a%20b/%C3%A9', new URL('file://xn--bcher-kva/share/a'), 'file:///a', 'file:///C:/a%5Cb', 'http://a/', 1]);
