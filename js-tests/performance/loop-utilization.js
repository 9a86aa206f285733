const { eventLoopUtilization } = performance;

const start = eventLoopUtilization();
console.log(start);
setTimeout(() => {
  const rested = eventLoopUtilization();
  for (const end = performance.now() + 20; performance.now() < end; );
  const worked = eventLoopUtilization(rested);
  console.log(worked.idle, worked.active >= 19, worked.utilization);
  console.log(rested.idle > 0, rested.utilization < 1, eventLoopUtilization(rested, start).idle === rested.idle);
}, 300);
