export class Store {
  load() { return 'real store'; }
}
