for (let i = 0; i < 4e4; i++) {
  console.log({
    id: i,
    name: `job ${i}`,
    tags: ['a', 'b'],
    retry: { after: i * 1.5, done: i % 2 === 0 },
  });
}
