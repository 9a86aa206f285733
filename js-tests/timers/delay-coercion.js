// Any value is a delay. Only too large a one warns every time.
process.removeAllListeners('warning').on('warning', (warning) => console.log(warning.name, JSON.stringify(warning.message)));
const delays = [undefined, null, true, '25', [7], { valueOf: () => 3 }, 0, 0.5, 2.75, -1, -2, NaN, 'soon', 2 ** 31 - 1, 2 ** 31, Infinity];
for (const delay of delays) {
  using timer = setTimeout(() => console.log('never'), delay);
  console.log(timer._idleTimeout);
}
