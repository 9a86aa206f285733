import { setTimeout as sleep } from 'node:timers/promises';

// Gives each attempt 10 s, and waits twice as long after each failure.
export async function request(path, init) {
  for (let pause = 1000; ; pause *= 2) {
    try {
      const signal = AbortSignal.timeout(10_000);
      const response = await fetch(`https://api.example.com${path}`, { ...init, signal });
      const text = await response.text();
      if (response.status < 500) return text;
      throw new Error(`status ${response.status}`);
    } catch (error) {
      if (pause > 60_000) throw error;
      await sleep(pause);
    }
  }
}
