// A browser takes a string of code and returns a number. Node refuses one and returns an object.
try {
  setTimeout('console.log("evaluated")', 0);
} catch (error) {
  console.log(error.name, error.code);
}
console.log(typeof setTimeout(() => {}, 0));
