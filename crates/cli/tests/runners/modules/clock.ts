export const ticks = { count: 0 };
export const now = (): number => ++ticks.count;
export default 'real clock';
