// Warnings arrive as ticks, with the name, code and detail that were given.
process.on('warning', ({ name, message, code, detail }) => console.log(name, message, code, detail));
process.emitWarning('plain');
process.emitWarning('named', 'OddWarning', 'ODD1');
process.emitWarning('with options', { type: 'DeprecationWarning', code: 'DEP', detail: 'more' });
process.emitWarning(new RangeError('an error'));
Promise.resolve().then(() => console.log('microtask'));
try { process.emitWarning(1); } catch (error) { console.log(error.code); }
