// Timers of one duration share a list, oldest first. The heap puts the shorter list ahead.
setTimeout(console.log, 1000, 'A, first of the 1000 ms list');
setTimeout(console.log, 500, 'B, alone in the 500 ms list');
setTimeout(console.log, 1000, 'C, second of the 1000 ms list');
