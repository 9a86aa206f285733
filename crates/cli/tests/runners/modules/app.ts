import { hostname } from 'os';
import name, { now } from './clock';
import { send } from './mail';
import { Store } from './store';

export const report = () => [name, now(), send(), new Store().load(), hostname()];
