// The script runs to its end while the timer waits. Its callback runs on an empty stack.
const say = (word) => console.log(word);
say('Hi');
setTimeout(say, 5000, 'there');
say('SJS');
