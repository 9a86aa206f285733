interface Box<T> {
  value?: T;
}
const show = (action: () => unknown): void => {
  try {
    action();
  } catch (error: any) {
    console.log(error.stack.match(/(?<=\.ts:)\d+:\d+/g).slice(0, 2).join(' '));
  }
};
function fail<T>(_?: T): never { throw new Error('no'); }
const box: Box<{ list: number[]; run(): void }> = {}, key = 'list' as const;
class Thing<T> {
    constructor(size: number) { if (size) fail<T>(); }
    get broken(): T { return fail(); }
    private static make(this: void): void { new Thing<string>(1); }
}

show(() => fail<number>(1));
show(() => box.value!.list);
show(() => (box.value as any)[key]);
show(() => (box as Box<any>)["value"][0]);
show(() => ((name: string): never => fail(name))('é😀'));
show(() => [fail][0]!<string>('x'));
show(() => new Thing<number>(0)
      .broken);
show(() => (Thing as any).make());
show(() => `${box satisfies object} and ${fail<string>()}`);
show(() => (1n as any) + 1);
show(() => ({ a: 1, b: 2, c: [1, 2, 3, fail<1>()] }));
show(() => { let count: number = 0x10; count += missing as number; });

async function inner(): Promise<void> { await (null as unknown); fail(); }
(async (): Promise<void> => { const done: void = await inner(); })().catch((error: Error) => {
  console.log(error.stack!.match(/(?<=\.ts:)\d+:\d+/g));
});
