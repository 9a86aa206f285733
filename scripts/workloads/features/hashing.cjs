// Entity tags and signed cookies for short messages, then one long body and a password.
const crypto = require('node:crypto');
let total = 0;
for (let i = 0; i < 50_000; i++) {
  total += crypto.createHash('sha1').update(`{"id":${i},"name":"user ${i}"}`).digest('base64').charCodeAt(0);
  total += crypto.createHmac('sha256', 'secret').update(`session ${i}`).digest('base64url').charCodeAt(0);
}
const body = crypto.hash('sha256', Buffer.alloc(32 << 20, 'body'));
crypto.pbkdf2('password', body, 100_000, 16, 'sha256', (error, key) => console.log(total, key.toString('hex')));
