export const send = () => 'mail stand-in';
