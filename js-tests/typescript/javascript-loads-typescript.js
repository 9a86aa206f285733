console.log(require('./fixtures/legacy.cts'), require('./fixtures/shapes.mts').shared);
const attempt = async (load) => {
  try {
    await load();
  } catch (error) {
    console.log(error.name, error.code);
  }
};
(async () => {
  console.log((await import('./fixtures/shapes.mts')).default(4));
  await attempt(() => require('./fixtures/noisy'));
  await attempt(() => import('./fixtures/noisy.js'));
  await attempt(() => require('./fixtures/broken/types.ts'));
  await attempt(() => import('./fixtures/broken/types.ts'));
})();
