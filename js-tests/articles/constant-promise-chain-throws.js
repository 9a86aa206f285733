// With `const` for the chain, the assignment throws, and the process ends before any job runs.
setImmediate(console.log, 'immediate');
const chain = Promise.resolve();
// eslint-disable-next-line no-const-assign
chain = chain.then(() => console.log('job'));
