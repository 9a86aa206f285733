import type { Readable } from 'node:stream';
import { type Stats, existsSync } from 'node:fs';
import { type Never } from './fixtures/noisy.ts';
import type { Other } from './fixtures/nowhere.ts';
import double, { shared, type Shape } from './fixtures/shapes.mts';
import legacy, { named } from './fixtures/legacy.cts';
export type { Shape };

declare const injected: number;
declare global { var extra: string }
namespace Only { export type Types = 1 }
abstract class Base<in out T> { abstract size: number; declare hidden: T; blank?: T; protected abstract run(): void }
class Box<const T> extends Base<T> implements Iterable<T> {
  private static readonly made: number = 1;
  size!: number;
  [key: string]: unknown;
  override run(this: Box<T>): void {}
  *[Symbol.iterator](): Iterator<T> {}
}
function pick(a: string): string;
function pick(a: number, b?: number): number;
function pick(a: any, ...rest: unknown[]) { return a; }
const isText = (value: unknown): value is string => typeof value === 'string';
const later = async <T,>(value: T)
  : Promise<T> => value;

console.log(new Box<number>(), Object.keys(Box), pick.length, isText('a'), await later<number>(1));
console.log(double(2), shared satisfies object, legacy, named!, existsSync('.') as boolean, typeof injected);
console.log((pick<string>).name, import.meta.filename.endsWith('.ts'));
