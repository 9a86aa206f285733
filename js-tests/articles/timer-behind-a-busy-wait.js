// With one thread, a 500 ms timer behind a second of blocking code fires after that second.
const began = Date.now();
const elapsed = () => Date.now() - began;
setTimeout(() => console.log('a full second has passed:', elapsed() >= 1000), 500);
while (elapsed() < 1000);
