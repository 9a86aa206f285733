// What fifteen-tests.mjs tests.
export const sleep = (ms, value) => new Promise((resolve) => setTimeout(resolve, ms, value));

export function debounce(work, ms) {
  let timer;
  return (...args) => {
    clearTimeout(timer);
    timer = setTimeout(work, ms, ...args);
  };
}

export function throttle(work, ms) {
  let last = -Infinity;
  return (...args) => {
    if (Date.now() - last < ms) return;
    last = Date.now();
    work(...args);
  };
}

export function withDeadline(promise, ms) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, ms, new Error('too late'));
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export async function retry(work, tries, ms) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work(attempt);
    } catch (error) {
      if (attempt === tries) throw error;
      await sleep(ms * attempt);
    }
  }
}

export class Cache extends Map {
  put(key, value, ttl) {
    this.set(key, { value, until: Date.now() + ttl });
  }

  find(key) {
    const entry = this.get(key);
    return entry?.until > Date.now() ? entry.value : undefined;
  }
}

export async function pool(jobs, width) {
  const [waiting, results] = [jobs.values(), []];
  const worker = async () => {
    for (const job of waiting) results.push(await job());
  };
  await Promise.all(Array.from({ length: width }, worker));
  return results;
}
