try {
  require(`./${'a/'.repeat(100_000)}`);
} catch (error) {
  console.log(error.code);
}
