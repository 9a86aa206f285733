export const send = () => 'real mail';
