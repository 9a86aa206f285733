// A listener that stops the event's propagation cannot keep a built-in from seeing the abort.
const { createInterface } = require('readline/promises');
const { PassThrough, addAbortSignal, finished } = require('stream');

const controller = new AbortController();
const { signal } = controller;
signal.addEventListener('abort', (event) => event.stopImmediatePropagation());
const log = (what) => (error) => console.log(what, error?.code);

addAbortSignal(signal, new PassThrough()).on('error', log('stream'));
finished(new PassThrough(), { signal }, log('finished'));
createInterface({ input: new PassThrough(), signal }).on('close', log('interface'));
createInterface({ input: new PassThrough() }).question('', { signal }).catch(log('question'));
controller.abort();
