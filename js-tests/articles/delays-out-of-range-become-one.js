// All of these join the 1 ms list, so they fire in the order of their creation.
for (const delay of [2 ** 31, 0, -5, 1]) setTimeout(console.log, delay, 'asked for', delay);
